"""Converts a turn into a prompt and a JSON schema, and validates a reply as a move.

A valid move is legal, does not leak private reasoning, and is consistent with its own text.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from werewolf.llm.client.completions import CompletionError, FailureCause
from werewolf.llm.client.providers import JsonObject
from werewolf.llm.leaks.classifier import is_leak
from werewolf.llm.prompt.narration import format_topic, get_speech_claims, parse_claims
from werewolf.llm.prompt.phrases import format_seat, load_phrases
from werewolf.llm.prompt.replies import Reply
from werewolf.llm.prompt.system_prompt import get_seat_and_role
from werewolf.players.base import get_turn_actions
from werewolf.rules import MAX_TEXT, Actions, Claim, Event, Move, View, get_role, load_board
from werewolf.rules.moves import ACTION_FIELDS, DIRECTIONS
from werewolf.rules.text import get_role_name
from werewolf.talk import read_night_plan, read_questions
from werewolf.talk.annotations import annotate_speech, list_open_questions

# In characters, for endpoints that enforce a grammar. Chinese needs fewer characters than English.
TEXT_LENGTHS = {
    "en": {"minimum": 12, "reasoning": 240, "text": 500},
    "zh": {"minimum": 4, "reasoning": 100, "text": 200},
}
MIN_LEAKED_REASONING_LENGTH = 12
# In a windowed night each different pick gives the other wolves a new turn. Later turns repeat the last pick.
MAX_REQUESTED_PICKS = 3
MAX_LISTED_QUESTIONS = 8

_SPEECH_PROMPT_KEYS = {"day-sheriff-speech": "campaign", "last-words": "last_words"}
_SEAT_REFERENCE = re.compile(r"(?:seat|player|no\.|#|玩家)?\s*(\d{1,2})\s*号?(?:玩家|位)?", re.IGNORECASE)
_REASONING_LABEL = re.compile(
    r"(?:^|[(（\[【*\"]|[.!?。！？]\s*)"
    r"(?:reasoning|thinking|thoughts?|(?:inner|private) \w+|内心\w{0,2}|思考\w{0,2}|心想)"
    r"[\"*]*\s*[:：]",
    re.IGNORECASE,
)
_FACTUAL_CLAIM_KINDS = ("role", "check", "saved", "poisoned", "protected", "vote")


def build_object_schema(properties: JsonObject) -> JsonObject:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def build_text_schema(name: str, language: str) -> JsonObject:
    return {"type": "string", "minLength": TEXT_LENGTHS[language]["minimum"], "maxLength": TEXT_LENGTHS[language][name]}


def describe_schema(schema: JsonObject, language: str) -> str:
    """Describe `schema` in the prompt, for endpoints that cannot enforce it."""
    phrases = load_phrases(language)["turn"]

    def describe_field(field: JsonObject) -> str:
        if "enum" in field:
            return phrases["one_of"].format(json.dumps(field["enum"]))
        return "false" if field["type"] == "boolean" else phrases["string"]  # Small models copy a quoted sample.

    fields = ", ".join(f'"{name}": {describe_field(field)}' for name, field in schema["properties"].items())
    return phrases["answer"].format(shape=f"{{{fields}}}")


def get_forced_move(view: View, events: Sequence[Event]) -> Move | None:
    """Return a move that needs no request: the only legal one, or a wolf's repetition of its last pick."""
    match list(get_turn_actions(view).items()):
        case [("kill", _)]:
            picks = [event for event in events if event["kind"] == "wolf_pick" and event["day"] == view["day"]]
            own_picks = [pick["target"] for pick in picks if pick["seat"] == view["seat"]]
            last_picks = {pick["seat"]: pick["target"] for pick in picks}
            if own_picks and (len(set(last_picks.values())) == 1 or len(own_picks) >= MAX_REQUESTED_PICKS):
                return {"action": "kill", "target": own_picks[-1]}
        case [(action, {"targets": [target]})]:
            return {"action": action, "target": target}
        case [("witch_none", _)]:
            return {"action": "witch_none"}
    return None


class TurnPrompt:
    """The prompt and schema for one turn. Every object that matches `schema` is a legal move.

    The exception is a plug-in role whose actions have different targets: `parse_move` checks those.
    """

    def __init__(self, view: View, events: Sequence[Event]) -> None:
        self.view, self.events, self.language = view, events, view["language"]
        self.seat, self.role = get_seat_and_role(view)
        self.board, self.turn_actions = load_board(view.get("board")), get_turn_actions(view)
        # A model is asked only on its own turns, so its out-of-turn actions are offered as alternatives to a speech.
        out_of_turn_actions = view.get("out_of_turn", {}) if "speech" in self.turn_actions else {}
        self.actions: Actions = self.turn_actions | out_of_turn_actions
        self.targets = list(
            dict.fromkeys(target for offer in self.actions.values() for target in offer.get("targets", ()))
        )
        self.pack = events[0].get("pack", []) if events[0]["kind"] == "role" else []
        self.announced_vote = self._find_announced_vote(events) if "vote" in self.actions else None
        self.schema = build_object_schema(self._build_schema_fields())

    def build_prompt(self, hints: Sequence[str]) -> str:
        view, phrases = self.view, load_phrases(self.language)
        alive, role = ", ".join(map(str, view["alive"])), get_role_name(self.role, self.language)
        lines = [
            phrases["turn"]["state"].format(seat=view["seat"], role=role, alive=alive),
            *hints,
            *filter(None, map(self._describe_action, self.actions)),
        ]
        if "speech" in self.actions and (questions := list_open_questions(self.events, self.seat)):
            lines += [
                phrases["turn"]["question"].format(
                    seat=format_seat(asker, self.language), topic=format_topic(question, self.language)
                )
                for asker, question in questions[-MAX_LISTED_QUESTIONS:]
            ]
            lines.append(phrases["turn"]["reply"])
        if self.announced_vote:
            lines.append(phrases["turn"]["promise"].format(target=format_seat(self.announced_vote, self.language)))
        return "\n".join([*lines, describe_schema(self.schema, self.language)])

    def _describe_action(self, action: str) -> str:
        phrases, key = load_phrases(self.language)["ask"], action
        if action == "speech":
            key = _SPEECH_PROMPT_KEYS.get(self.view["phase"], action)
        elif action == "self_destruct" and self.actions[action]:
            key = "self_destruct_with_target"
        if key in phrases or action in ACTION_FIELDS:  # One phrase can cover two of the engine's actions.
            return phrases.get(key, "")
        label = get_role(self.role).get_text(self.language).actions.get(action, action)
        return phrases["other"].format(action=action, label=label)

    def build_answer(self, move: Move, reasoning: str) -> JsonObject:
        """Convert `move` to an object that matches `schema`, for the conversation history."""
        values = {
            "reasoning": reasoning,
            "changed_mind": move.get("target") != self.announced_vote,
            "target": 0 if 0 in self.targets else next(iter(self.targets), 0),  # Ignored, but in the schema's enum.
            **move,
        }
        return {name: values.get(name, "") for name in self.schema["properties"]}

    def parse_move(self, reply: Reply) -> Move:
        action = reply.fields.get("action") or (next(iter(self.turn_actions)) if len(self.turn_actions) == 1 else None)
        if not isinstance(action, str) or action not in self.actions:
            raise CompletionError(FailureCause.ILLEGAL)
        move: Move = {"action": action}
        target = _parse_seat(reply.fields.get("target"))
        if self.actions[action]:
            if target is None or target not in self.actions[action]["targets"]:
                raise CompletionError(FailureCause.ILLEGAL)
            move["target"] = target
        if action == "direction":
            move["text"] = reply.get_text().lower()
            if move["text"] not in DIRECTIONS:
                raise CompletionError(FailureCause.ILLEGAL)
        elif action == "speech":
            move = self._parse_speech(reply, None if self.targets else target)
        elif action == "kill":
            move["text"] = extract_public_text(reply, allow_empty=True)
            plan = read_night_plan(move["text"], self.seat, self.pack, board=self.board, names=self.view.get("names"))
            if plan.target not in (None, target):
                raise CompletionError(FailureCause.INCONSISTENT)
        elif self.announced_vote not in (None, target) and reply.fields.get("changed_mind") not in (True, "true"):
            raise CompletionError(FailureCause.INCONSISTENT)
        return move

    def _build_schema_fields(self) -> JsonObject:
        fields = {"reasoning": build_text_schema("reasoning", self.language)}
        if len(self.actions) > 1:
            fields["action"] = {"type": "string", "enum": list(self.actions)}
        if self.targets:
            fields["target"] = {"type": "integer", "enum": self.targets}
        if self.announced_vote:
            fields["changed_mind"] = {"type": "boolean"}
        if "direction" in self.actions:
            fields["text"] = {"type": "string", "enum": list(DIRECTIONS)}
        elif "speech" in self.actions or "kill" in self.actions:
            fields["text"] = build_text_schema("text", self.language)
        return fields

    def _parse_speech(self, reply: Reply, target: int | None) -> Move:
        text = extract_public_text(reply)
        names = self.view.get("names")
        move = annotate_speech({"action": "speech", "text": text}, self.seat, self.board, names, self.events)
        claims = move["claims"]
        if is_leak(text, self.seat) or any(claim.get("role") in self.board.wolf_roles for claim in claims):
            raise CompletionError(FailureCause.PRIVATE_LEAK)
        vote = _get_vote_target(claims)
        if vote and (vote not in self.view["alive"] or target not in (None, 0, vote)):
            raise CompletionError(FailureCause.INCONSISTENT)
        return move

    def _find_announced_vote(self, events: Sequence[Event]) -> int | None:
        """Return the target that this seat announced for the current ballot, if any."""
        for event in reversed(events):
            if event["kind"] in ("ballots", "dawn"):
                break
            if event["kind"] == "speech" and event["seat"] == self.view["seat"]:
                vote = _get_vote_target(get_speech_claims(event, self.view))
                return vote if vote in self.targets else None
        return None


def extract_public_text(reply: Reply, *, allow_empty: bool = False) -> str:
    text = reply.get_text()
    if not allow_empty and not any(character.isalnum() for character in text):
        raise CompletionError(FailureCause.EMPTY)
    if len(text) > MAX_TEXT:
        raise CompletionError(FailureCause.TRUNCATED)
    long_parts = (part for part in reply.reasoning_parts if len(part) >= MIN_LEAKED_REASONING_LENGTH)
    if _REASONING_LABEL.search(text) or any(part.casefold() in text.casefold() for part in long_parts):
        raise CompletionError(FailureCause.PRIVATE_LEAK)
    return text


def parse_rephrased_speech(draft: Move, view: View, reply: Reply) -> Move:
    """Return `draft` with the reply's text, which must neither add nor omit a factual claim, vote or question."""
    text = extract_public_text(reply)
    seat, board = get_seat_and_role(view)[0], load_board(view.get("board"))
    if is_leak(text, seat):
        raise CompletionError(FailureCause.PRIVATE_LEAK)
    reply_targets, draft_targets = (
        {question["target"] for question in read_questions(speech, seat, board=board, names=view.get("names"))}
        for speech in (text, draft["text"])
    )
    if reply_targets != draft_targets:
        raise CompletionError(FailureCause.INCONSISTENT, "unfaithful")
    reply_claims, draft_claims = (
        [claim for claim in parse_claims(speech, seat, view) if claim["kind"] in _FACTUAL_CLAIM_KINDS]
        for speech in (text, draft["text"])
    )
    if any(claim not in reply_claims for claim in draft_claims) or any(
        claim not in draft_claims + draft["claims"] for claim in reply_claims
    ):
        raise CompletionError(FailureCause.INCONSISTENT, "unfaithful")
    return {**draft, "text": text}


def _get_vote_target(claims: Sequence[Claim]) -> int | None:
    return next((claim["target"] for claim in claims if claim["kind"] == "vote"), None)


def _parse_seat(target: Any) -> int | None:
    match = _SEAT_REFERENCE.fullmatch(str(target).strip()) if isinstance(target, int | str) else None
    return int(match[1]) if match else None
