import pytest
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.http import HttpResponse

from league.session_middleware import SessionMiddleware


def save_session_twice(request, between_saves):
    def handle_request(request):
        request.session.create()
        request.session["room"] = 1
        between_saves()
        return HttpResponse()

    return SessionMiddleware(handle_request)(request)


def test_outage_while_updating_a_session_is_a_503(db, rf):
    def fail_updates(execute, sql, *arguments):
        if sql.startswith("UPDATE"):
            raise OperationalError("the server closed the connection")
        return execute(sql, *arguments)

    with connection.execute_wrapper(fail_updates):
        assert save_session_twice(rf.get("/"), lambda: None).status_code == 503


def test_deleted_session_is_still_a_bad_request(db, rf):
    with pytest.raises(SessionInterrupted):
        save_session_twice(rf.get("/"), Session.objects.all().delete)
