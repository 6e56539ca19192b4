"""Translated sentences for a review report."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from werewolf.knowledge.decision_scoring import (
    MIN_SIGNIFICANT_POINTS,
    compute_verdict,
    get_claimed_role,
    get_claimed_vote,
    get_finding,
    is_god,
)
from werewolf.knowledge.report_types import Decision, MoveSummary, Verdict
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import Event
from werewolf.rules.text import get_phase_name, get_role_name

TARGETED_MOVE_TEMPLATES = {
    "vote": gettext_noop("Vote to exile seat %(target)s."),
    "sheriff_vote": gettext_noop("Vote for seat %(target)s as sheriff."),
    "kill": gettext_noop("Attack seat %(target)s."),
    "seer": gettext_noop("Check seat %(target)s."),
    "witch_save": gettext_noop("Save seat %(target)s."),
    "witch_poison": gettext_noop("Poison seat %(target)s."),
    "hunter": gettext_noop("Shoot seat %(target)s."),
    "protect": gettext_noop("Protect seat %(target)s."),
    "duel": gettext_noop("Challenge seat %(target)s to a duel."),
    "self_destruct": gettext_noop("Self-destruct, and take seat %(target)s along."),
    "pass_sheriff": gettext_noop("Pass the badge to seat %(target)s."),
}
UNTARGETED_MOVE_TEXTS = {
    "vote": gettext_noop("Abstain."),
    "sheriff_vote": gettext_noop("Abstain."),
    "kill": gettext_noop("Attack nobody."),
    "witch_save": gettext_noop("Use the antidote."),
    "witch_none": gettext_noop("Use no potion."),
    "hunter": gettext_noop("Hold fire."),
    "protect": gettext_noop("Protect nobody."),
    "pass_sheriff": gettext_noop("Tear up the badge."),
    "self_destruct": gettext_noop("Self-destruct."),
    "sheriff_run": gettext_noop("Stand for sheriff."),
    "sheriff_not": gettext_noop("Stay out of the election."),
    "sheriff_stay": gettext_noop("Stay in the race."),
    "sheriff_quit": gettext_noop("Withdraw from the race."),
}


def format_day_and_phase(day: int, phase: str) -> str:
    is_night = phase.startswith("night-") and phase != "night-hunter"  # That turn follows the dawn.
    day_template = _("Night %(day)s") if is_night else _("Day %(day)s")
    return f"{day_template % {'day': day}} · {get_phase_name(phase, get_page_language())}"


def _join_sentences(parts: Sequence[str]) -> str:
    return ("" if get_page_language() == "zh" else " ").join(parts)


def _join_seats(seats: Iterable[int | str]) -> str:
    return ("、" if get_page_language() == "zh" else ", ").join(map(str, seats))


def _describe_speech(move: MoveSummary) -> str:
    parts = []
    if role := get_claimed_role(move):
        parts.append(_("Claim the role: %(role)s.") % {"role": get_role_name(role, get_page_language())})
    for claim in move.get("claims", ()):
        if claim["kind"] == "check":
            report = _("Report seat %(target)s as a wolf.") if claim["wolf"] else _("Report seat %(target)s as good.")
            parts.append(report % claim)
    if vote_target := get_claimed_vote(move):
        parts.append(_("Call a vote on seat %(target)s.") % {"target": vote_target})
    return _join_sentences(parts) or _("Speak without claiming a role or calling a vote.")


def describe_move(move: MoveSummary | None) -> str:
    """Describe `move` in the imperative, so the text fits both a played move and an advised move."""
    if move is None:
        return _("Let the clock run out.")
    if move["action"] == "speech":
        return _describe_speech(move)
    # The fallbacks are for the actions of a plug-in role.
    if move["target"]:
        template = TARGETED_MOVE_TEMPLATES.get(move["action"], gettext_noop("Use “%(action)s” on seat %(target)s."))
    else:
        template = UNTARGETED_MOVE_TEXTS.get(move["action"], gettext_noop("Choose “%(action)s”."))
    return _(template) % move


def describe_verdict(verdict: Verdict) -> str:
    return {
        "sound": _("Well played"),
        "neutral": _("Made little difference"),
        "blunder": _("A big mistake"),
        "substitute": _("Played by the AI"),
        "better": _("Better than the AI"),
        "missed": _("There was a better move"),
        "open": _("The AI would differ"),
        "timeout": _("Out of time"),
    }[verdict]


def describe_change(decision: Decision) -> str:
    points = decision["change"]
    if compute_verdict(decision) == "sound":
        return _("Chance to win: about %(points)d points higher than with a typical alternative.") % {
            "points": round(decision["merit"])
        }
    if abs(points) < MIN_SIGNIFICANT_POINTS:
        return _("About the same chance to win as with the AI's move.")
    if points < 0:
        return _("Chance to win: about %(points)d points lower than with the AI's move.") % {"points": round(-points)}
    return _("Chance to win: about %(points)d points higher than with the AI's move.") % {"points": round(points)}


def list_notes(decision: Decision) -> list[str]:
    """State a false check, and the potions that were lost."""
    notes = []
    if get_finding(decision) == "false_check":
        notes.append(
            _("The report on seat %(seat)s was not what the seer had seen.") % {"seat": decision["finding"][1]}
        )
    if "witch_save" in decision.get("unused_potions", ()):
        notes.append(_("The witch died with the antidote unused."))
    if "witch_poison" in decision.get("unused_potions", ()):
        notes.append(_("The witch died with the poison unused. This was her last chance to use it."))
    return notes


def describe_private_information(visible_events: Sequence[Event]) -> list[str]:
    """Describe what a seat knows for certain from its private events."""
    sentences = []
    for event in visible_events:
        if event["kind"] == "role" and "pack" in event:
            sentences.append(_("The pack is seats %(seats)s.") % {"seats": _join_seats(event["pack"])})
        elif event["kind"] == "check":
            result = _("Seat %(target)s is a wolf.") if event["wolf"] else _("Seat %(target)s is not a wolf.")
            sentences.append(result % event)
        elif event["kind"] == "wolf_target" and event["target"] and "pack" not in visible_events[0]:
            sentences.append(_("The wolves attacked seat %(target)s on night %(day)s.") % event)
        elif event["kind"] == "protect" and event["target"]:
            sentences.append(_("Seat %(target)s was protected on night %(day)s.") % event)
    return sentences


def describe_claims(visible_events: Sequence[Event], listener: int) -> list[str]:
    """Describe the god roles and check results claimed by seats other than `listener`."""
    claims = [
        (event["seat"], claim)
        for event in visible_events
        if event["kind"] == "speech" and event["seat"] != listener
        for claim in event.get("claims", ())
    ]
    roles = {claimant: claim["role"] for claimant, claim in claims if claim["kind"] == "role"}
    checks = {
        (claimant, claim["target"]): {**claim, "by": claimant} for claimant, claim in claims if claim["kind"] == "check"
    }
    return [
        *(
            _("Seat %(by)s claimed: %(role)s.") % {"by": claimant, "role": get_role_name(role, get_page_language())}
            for claimant, role in roles.items()
            if is_god(role)
        ),
        *(
            (
                _("Seat %(by)s called seat %(target)s a wolf.")
                if check["wolf"]
                else _("Seat %(by)s cleared seat %(target)s.")
            )
            % check
            for check in checks.values()
        ),
    ]


def describe_deaths(visible_events: Sequence[Event]) -> list[str]:
    """Describe each death, with the voters for each exile."""
    deaths, votes = [], {}
    for event in visible_events:
        match event["kind"]:
            case "ballots":
                votes = event["votes"]
            case "dawn":
                deaths += [
                    _("Seat %(seat)s died on night %(day)s.") % {**event, "seat": seat} for seat in event["dead"]
                ]
            case "exile" if event["seat"]:
                voters = _join_seats(voter for voter, target in votes.items() if target == event["seat"])
                exiled = _("Seat %(seat)s was exiled on day %(day)s, with the ballots of %(voters)s.")
                deaths.append(exiled % {**event, "voters": voters})
            case "shot":
                deaths.append(_("Seat %(seat)s shot seat %(target)s.") % event)
            case "duel" if event["wolf"]:
                deaths.append(_("The knight, seat %(seat)s, killed the wolf in seat %(target)s.") % event)
            case "duel":
                deaths.append(_("The knight, seat %(seat)s, died challenging seat %(target)s.") % event)
            case "self_destruct" if event.get("target"):
                deaths.append(_("Seat %(seat)s self-destructed and took seat %(target)s along.") % event)
            case "self_destruct":
                deaths.append(_("Seat %(seat)s, a wolf, self-destructed.") % event)
    return deaths


def describe_event(event: Event) -> str:
    """Return the label of a public event that is a turning point."""
    templates = {
        "speech": _("Seat %(seat)s's speech on day %(day)s"),
        "ballots": _("The exile vote on day %(day)s") if event.get("poll") == "exile" else _("The sheriff vote"),
        "dawn": _("The news at dawn on day %(day)s"),
        "shot": _("Seat %(seat)s's shot on day %(day)s"),
        "duel": _("The knight's duel on day %(day)s"),
        "idiot_revealed": _("The idiot's reveal on day %(day)s"),
        "self_destruct": _("Seat %(seat)s's self-destruct on day %(day)s"),
        "exile": _("The exile on day %(day)s"),
        "sheriff": _("The badge on day %(day)s"),
        "night": _("The game going on into night %(day)s"),
    }
    return templates.get(event["kind"], _("Day %(day)s")) % event
