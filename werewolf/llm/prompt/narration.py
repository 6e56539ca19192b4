"""Formats events as prompt lines."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from werewolf.llm.prompt.phrases import estimate_tokens, format_seat, format_seats, load_phrases, quote_text
from werewolf.rules import Answer, Claim, Event, Question, View, load_board
from werewolf.rules.events import SpeechEvent
from werewolf.rules.text import get_role_name, get_side_name
from werewolf.talk import read_claims

# The event kinds that are dropped, in this order, if a summary is still too long.
_DROPPABLE_KINDS = ("order", "wolf_pick", "speech", "ballots")
_OMITTED_KINDS = frozenset({"role", "direction"})  # The system message and the speaking order state these.
_COMMON_FIELDS = frozenset({"kind", "day", "n", "text"})


def format_event(event: Event, language: str, *, verbatim: bool = True) -> str:
    """Return one line, or "" for an event that prompts omit. Player-written text is included only if `verbatim`."""
    phrases, key = load_phrases(language)["events"], _get_phrase_key(event)
    if key in _OMITTED_KINDS:
        return ""
    line = _format_phrase(phrases, event, language)
    if event["kind"] == "speech":
        return "\n".join([f"{line} {_format_speech(event, language, verbatim)}", *_format_exchanges(event, language)])
    return (
        f"{line} {quote_text(event['text'])}" if verbatim and event["kind"] == "wolf_pick" and event["text"] else line
    )


def summarize_events(events: Sequence[Event], language: str, max_tokens: int, first_verbatim_index: int) -> str:
    """Shorten the history toward `max_tokens`, oldest text first. Deaths and the seat's private results are kept."""
    lines = [
        format_event(event, language, verbatim=index >= first_verbatim_index) for index, event in enumerate(events)
    ]
    excess_tokens = sum(map(estimate_tokens, lines)) - max_tokens
    replacements = [
        (index, format_event(event, language, verbatim=False))
        for index, event in enumerate(events)
        if event.get("text")
    ]
    replacements += [
        (index, "") for kind in _DROPPABLE_KINDS for index, event in enumerate(events) if event["kind"] == kind
    ]
    for index, replacement in replacements:
        if excess_tokens > 0:
            excess_tokens -= estimate_tokens(lines[index]) - estimate_tokens(replacement)
            lines[index] = replacement
    return "\n".join(filter(None, [load_phrases(language)["events"]["shortened"], *lines]))


def format_topic(question: Question | Answer, language: str) -> str:
    phrases, about = load_phrases(language), cast(Mapping[str, int], question).get("about")
    return phrases["topics"][question["topic"]].format(
        about=format_seat(about, language) if about else phrases["another_seat"]
    )


def parse_claims(text: str, seat: int, view: View) -> list[Claim]:
    return cast(list[Claim], read_claims(text, seat, board=load_board(view.get("board")), names=view.get("names")))


def get_speech_claims(speech: SpeechEvent, view: View) -> list[Claim]:
    return speech["claims"] if "claims" in speech else parse_claims(speech["text"], speech["seat"], view)


def list_events_with_claims(view: View) -> list[Event]:
    """Return the events of `view`, with claims parsed for each speech that has none, as `format_event` expects."""
    return [
        {**event, "claims": get_speech_claims(event, view)} if event["kind"] == "speech" else event
        for event in view["events"]
    ]


def _format_phrase(phrases: Mapping[str, str], event_or_claim: Mapping[str, Any], language: str) -> str:
    """A kind with no phrase comes from a plug-in role, and is listed field by field."""
    if phrase := phrases.get(_get_phrase_key(event_or_claim)):
        return phrase.format(**_build_format_fields(event_or_claim, language))
    fields = (
        f"{name}={value if isinstance(value, int) else quote_text(str(value))}"
        for name, value in event_or_claim.items()
        if name not in _COMMON_FIELDS
    )
    return phrases["other"].format(kind=quote_text(event_or_claim["kind"]), fields=", ".join(fields))


def _get_phrase_key(event_or_claim: Mapping[str, Any]) -> str:
    match event_or_claim:
        case {"kind": "role", "pack": _}:
            return "pack"
        case {"kind": "check", "wolf": is_wolf}:
            return "check_wolf" if is_wolf else "check_good"
        case {"kind": "potion", "action": action}:
            return action
        case {"kind": "sheriff", "previous": _}:
            return "badge"
        case {"kind": "dawn", "dead": []}:
            return "peaceful"
        case {"kind": "duel", "wolf": is_wolf}:
            return "duel_won" if is_wolf else "duel_lost"
        case {"kind": "self_destruct", "target": _}:
            return "self_destruct_with_target"
        case {"kind": "ballots", "poll": poll}:
            return f"ballots_{poll}"
    return event_or_claim["kind"]


def _build_format_fields(event: Mapping[str, Any], language: str) -> dict[str, object]:
    """Return the values for a phrase's placeholders, from whichever keys `event` has. It may also be a claim."""
    comma = load_phrases(language)["comma"]
    fields: dict[str, object] = {"day": event.get("day")}
    fields |= {name: format_seat(event[name], language) for name in ("seat", "target", "previous") if name in event}
    fields |= {name: format_seats(event[name], language) for name in ("seats", "dead", "pack") if name in event}
    if "votes" in event:
        nobody = load_phrases(language)["nobody"]
        fields["votes"] = comma.join(f"{voter}→{target or nobody}" for voter, target in event["votes"].items())
    if "role" in event:
        fields["role"] = get_role_name(event["role"], language)
    if "roles" in event:
        fields["winner"] = (
            get_side_name(event["winner"], language) if event["winner"] else load_phrases(language)["nobody"]
        )
        fields["roles"] = comma.join(f"{seat} {get_role_name(role, language)}" for seat, role in event["roles"].items())
    return fields


def _format_exchanges(event: SpeechEvent, language: str) -> list[str]:
    """Return a line for the speech's answers and one for its questions. They contain no text that a player wrote."""
    phrases = load_phrases(language)
    items_by_key: dict[str, list[tuple[int, Question | Answer]]] = {
        "answers": [(answer["seat"], answer) for answer in event.get("answers", ())],
        "questions": [(question["target"], question) for question in event.get("questions", ())],
    }
    return [
        phrases["events"][key].format(
            seat=format_seat(event["seat"], language),
            items=phrases["comma"].join(
                f"{format_seat(seat, language)} ({format_topic(item, language)})" for seat, item in items
            ),
        )
        for key, items in items_by_key.items()
        if items
    ]


def _format_speech(event: SpeechEvent, language: str, verbatim: bool) -> str:
    phrases = load_phrases(language)
    if verbatim and event["text"]:
        return quote_text(event["text"])
    claims = [_format_phrase(phrases["claims"], claim, language) for claim in event.get("claims", ())]
    return phrases["comma"].join(claims) or phrases["events"]["no_claims" if event["text"] else "silence"]
