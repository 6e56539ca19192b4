"""Django's session middleware, which reports a database outage as one."""

from django.contrib.sessions import middleware
from django.contrib.sessions.exceptions import SessionInterrupted
from django.http import HttpRequest, HttpResponse

from league.error_responses import to_service_error


class SessionMiddleware(middleware.SessionMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Django takes any failed update for a deleted session, and its 400 would tell the client not to retry."""
        try:
            return super().process_response(request, response)
        except SessionInterrupted as error:
            database_error = error.__context__ and error.__context__.__context__
            if isinstance(database_error, Exception) and (outage := to_service_error(database_error)):
                return HttpResponse(str(outage), "text/plain; charset=utf-8", outage.status)
            raise
