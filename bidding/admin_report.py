"""The data for a match's admin page. It includes only completed rounds, so it never shows a sealed bid."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils.translation import gettext as _

from bidding.rules.board import GUEST, HOST, SIDE_BY_SEAT
from bidding.rules.payloads import BiddingEvent
from league.tables.game_types import Identity, ReportTable
from league.tables.models import Game, Seat


def get_phase_name(phase: str) -> str:
    return {"commit": _("Sealing bids"), "reveal": _("Opening bids"), "over": _("Game over")}[phase]


def get_identities(seats: Sequence[Seat], events: Sequence[BiddingEvent]) -> dict[int, Identity]:
    """`role` is the seat's side, and `fate` is its result."""
    return {
        seat.number: {
            "role": SIDE_BY_SEAT[seat.number],
            "role_name": _get_side_name(SIDE_BY_SEAT[seat.number]),
            "personality": None,
            "personality_name": None,
            "fate": seat.result or None,
            "fate_name": seat.get_result_display() or None,
        }
        for seat in seats
    }


def build_report_tables(game: Game, events: Sequence[BiddingEvent]) -> list[ReportTable]:
    rows = [
        (event["round"] + 1, event["host_bid"], event["guest_bid"], f"{event['host_score']} : {event['guest_score']}")
        for event in events
        if event["kind"] == "round_result"
    ]
    review_url = reverse("bidding-review", args=[game.pk]) if game.status == Game.Status.FINISHED else ""
    return [
        ReportTable(_("Bids"), [_("Round"), _get_side_name(HOST), _get_side_name(GUEST), _("Score")], rows, review_url)
    ]


def _get_side_name(side: str) -> str:
    return _("Host") if side == HOST else _("Guest")
