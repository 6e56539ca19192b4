"""The REST endpoint for a game's review report."""

from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from league.api import AccountView
from league.errors import Conflict
from league.openapi import describe_responses
from werewolf.knowledge.costly_habits import list_costly_habits
from werewolf.knowledge.reports import build_review_report
from werewolf.web.selectors import get_visible_table


class ReviewReportView(AccountView):
    allows_guests = True
    permission_classes = [AllowAny]

    @extend_schema(
        "werewolf_review", responses=describe_responses("WerewolfReview", 409), summary="A finished game's review"
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        """Each seat's decisions, the turning point, the best player and what was learned. 409 until it is ready."""
        report = build_review_report(get_visible_table(request.user, game_id))
        if report is None:
            raise Conflict("no_review", _("A game is reviewed a moment after it has finished."))
        habits = list_costly_habits(request.user) if request.user.is_authenticated else []
        return Response({**report, "your_costliest_habits": habits})
