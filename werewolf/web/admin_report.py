"""The tables on a game's admin page. They are built only from `events`, so they reveal nothing beyond those."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from league.tables.game_types import Identity, ReportTable
from league.tables.models import Game, Seat
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import text
from werewolf.rules.events import Event

# This imports NumPy, which most commands do not need.
lazy from werewolf.knowledge.reports import build_review_report


class Death(NamedTuple):
    cause: str  # A cause from the rules, "taken" for the target of a self-destruct, or "died" if it is unknown.
    day: int


def get_phase_name(phase: str) -> str:
    return text.get_phase_name(phase, get_page_language())


def get_identities(seats: Sequence[Seat], events: Sequence[Event]) -> dict[int, Identity]:
    language = get_page_language()
    roles = {event["seat"]: event["role"] for event in events if event["kind"] == "role"}
    deaths = dict(_iterate_deaths(events))
    identities_by_seat: dict[int, Identity] = {}
    for seat in seats:
        role, death = roles.get(seat.number), deaths.get(seat.number)
        identities_by_seat[seat.number] = {
            "role": role,
            "role_name": role and text.get_role_name(role, language),
            "personality": seat.personality or None,
            "personality_name": text.get_personality_name(seat.personality, language) if seat.personality else None,
            "fate": death.cause if death else "alive",
            "fate_name": _format_death(death) if death else _("Alive"),
        }
    return identities_by_seat


def build_report_tables(game: Game, events: Sequence[Event]) -> list[ReportTable]:
    return [
        ReportTable(_("Night actions"), [_("Night"), _("Who"), _("Did")], list(_iterate_night_action_rows(events))),
        ReportTable(
            _("Votes"), [_("Day"), _("Poll"), _("For"), _("Seats that voted so")], list(_iterate_vote_rows(events))
        ),
        *_iterate_review_tables(game),
    ]


def _iterate_deaths(events: Sequence[Event]) -> Iterator[tuple[int, Death]]:
    """Yield each death. `dawn` has no cause, so the cause is "died" unless `events` has the night's secret events."""
    causes: dict[tuple[int, int], str] = {}
    for event in events:
        day = event["day"]
        match event:
            case {"kind": "wolf_target", "target": int(seat)}:
                causes[day, seat] = "knife"
            case {"kind": "potion", "action": "witch_poison", "target": int(seat)}:
                causes[day, seat] = "poison"
            case {"kind": "dawn", "dead": list(dead)}:
                yield from ((seat, Death(causes.get((day, seat), "died"), day)) for seat in dead)
            case {"kind": "self_destruct", "seat": int(seat), "target": int(target)}:
                yield seat, Death("self_destruct", day)
                yield target, Death("taken", day)
            case {"kind": "duel", "seat": int(seat), "target": int(target), "wolf": is_wolf}:
                yield target if is_wolf else seat, Death("duel", day)
            case {"kind": "exile" | "self_destruct" as cause, "seat": int(seat)}:
                yield seat, Death(cause, day)
            case {"kind": "shot", "target": int(seat)}:
                yield seat, Death("shot", day)


def _format_death(death: Death) -> str:
    templates = {
        "died": _("Died on night %(day)d"),
        "knife": _("Killed on night %(day)d"),
        "poison": _("Poisoned on night %(day)d"),
        "exile": _("Exiled on day %(day)d"),
        "shot": _("Shot on day %(day)d"),
        "self_destruct": _("Self-destructed on day %(day)d"),
        "taken": _("Taken by a self-destruct on day %(day)d"),
        "duel": _("Died in a duel on day %(day)d"),
    }
    return templates[death.cause] % {"day": death.day}


def _format_seat(number: int) -> str:
    return _("Seat %(seat)s") % {"seat": number}


def _iterate_night_action_rows(events: Sequence[Event]) -> Iterator[tuple[int, str, str]]:
    language = get_page_language()
    for event in events:
        match event:
            case {"kind": "wolf_pick", "seat": int(seat), "target": target}:
                actor = f"{text.get_role_name('wolf', language)} · {_format_seat(seat)}"
                template = _("Picked seat %(target)s.") if target else _("Picked nobody.")
            case {"kind": "wolf_target", "target": target}:
                actor = text.get_side_name("wolves", language)
                template = _("Attacked seat %(target)s.") if target else _("Attacked nobody.")
            case {"kind": "check", "wolf": wolf}:
                actor = text.get_role_name("seer", language)
                template = _("Checked seat %(target)s: a wolf.") if wolf else _("Checked seat %(target)s: not a wolf.")
            case {"kind": "protect", "target": target}:
                actor = text.get_role_name("guard", language)
                template = _("Protected seat %(target)s.") if target else _("Protected nobody.")
            case {"kind": "potion", "action": action}:
                actor = text.get_role_name("witch", language)
                template = _("Saved seat %(target)s.") if action == "witch_save" else _("Poisoned seat %(target)s.")
            case _:
                continue
        yield event["day"], actor, template % event


def _iterate_vote_rows(events: Sequence[Event]) -> Iterator[tuple[int, str, str, str]]:
    for poll in (event for event in events if event["kind"] == "ballots"):
        name = get_phase_name("day-vote" if poll["poll"] == "exile" else "day-sheriff-vote")
        if poll["round"] > 1:
            name = _("%(poll)s, second ballot") % {"poll": name}
        voters: dict[int, list[str]] = {}
        for voter, target in poll["votes"].items():
            voters.setdefault(target, []).append(voter)
        for target in sorted(voters, key=lambda target: (not target, -len(voters[target]))):
            yield poll["day"], name, _format_seat(target) if target else _("Nobody"), ", ".join(voters[target])


def _iterate_review_tables(game: Game) -> Iterator[ReportTable]:
    if report := build_review_report(game, preferred_seats=()):
        best_player, turning_point = report["best_player"], report["turning_point"]
        rows = [
            (_("Best player"), f"{_format_seat(best_player['seat'])} · {best_player['text']}"),
            *([(_("Turning point"), turning_point["text"])] if turning_point else []),
            *((_("Learned"), lesson["title"]) for lesson in report["learned"]),
        ]
        yield ReportTable(_("Review report"), [], rows, reverse("werewolf-review", args=[game.pk]))
