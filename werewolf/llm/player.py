"""A player backed by a language model, with a built-in player as its fallback."""

import math
import time
from collections import defaultdict
from functools import cached_property, partial
from random import Random

from werewolf.knowledge.services.lesson_retrieval import RetrievedLesson
from werewolf.llm.client.endpoint_client import EndpointClient, get_client
from werewolf.llm.client.providers import Endpoint
from werewolf.llm.move_requests import Requester, RequestOutcome, TokenBudget
from werewolf.llm.prompt.conversation import Conversation, make_message
from werewolf.llm.prompt.hints import Hints
from werewolf.llm.prompt.narration import list_events_with_claims
from werewolf.llm.prompt.phrases import quote_text
from werewolf.llm.prompt.questions import (
    TurnPrompt,
    build_object_schema,
    build_text_schema,
    get_forced_move,
    parse_rephrased_speech,
)
from werewolf.llm.prompt.system_prompt import build_phrasing_prompt, build_system_prompt, get_seat_and_role
from werewolf.players.builtin import BuiltinPlayer, ModelParameters
from werewolf.rules import Event, Move, View, get_role
from werewolf.rules.text import PERSONALITIES

SECRET_PHASES = frozenset({"night-wolves", "night-hunter", "day-hunter"})  # Each role's `night_phase` is secret too.
SUBMIT_MARGIN_SECONDS = 0.25  # The part of a turn's time that is reserved for storing the move.


def sleep_until(deadline: float) -> None:
    time.sleep(max(0, deadline - time.monotonic()))


class SeatContext:
    """A seat's budget, time limits, lessons and storage. This base class has none; it is used for in-memory games."""

    budget: TokenBudget | None = None
    # The total time for one night's turns, or for the turns after a death, if humans could observe the delay.
    secret_seconds = math.inf
    turn_seconds = math.inf

    def get_client(self, endpoint: Endpoint) -> EndpointClient:
        return get_client(endpoint)

    def get_lessons(self, role: str) -> list[RetrievedLesson]:
        return []

    def load_conversation(self, view: View) -> tuple[Conversation, Move | None]:
        """Return the stored conversation, and the move for the current turn if it was computed but not submitted."""
        return Conversation(view["language"]), None

    def record_turn(
        self, view: View, outcome: RequestOutcome[Move], move: Move, conversation: Conversation | None
    ) -> None:
        pass


class ModelPlayer:
    def __init__(
        self,
        endpoint: Endpoint,
        parameters: ModelParameters,
        seed: int,
        personality: str | None = None,
        *,
        phrases_only: bool = False,
        seat_context: SeatContext | None = None,
    ) -> None:
        self.fallbacks: list[str] = []
        self._endpoint, self._parameters, self._seed, self._phrases_only = endpoint, parameters, seed, phrases_only
        self._personality = personality or Random(seed).choice(PERSONALITIES)
        self._seat_context = seat_context or SeatContext()
        self._events: list[Event] = []
        self._builtin_event_count = 0
        self._hints: Hints | None = None
        self._conversation: Conversation | None = None
        self._secret_seconds_used: defaultdict[tuple[int, str], float] = defaultdict(float)

    def act(self, view: View) -> Move:
        self._events += list_events_with_claims(view)
        if self._phrases_only:
            return self._rephrase_builtin_move(view)
        started_at, phase_key = time.monotonic(), (view["day"], view["phase"])
        self._hints = self._hints or Hints(self._parameters, view)
        for event in view["events"]:
            self._hints.observe(event)
        deadline, is_timed = started_at + self._seat_context.turn_seconds, self._is_timed_secret_turn(view)
        if is_timed:
            # A window has a fixed length, so each of a wolf's picks in it has the whole time limit.
            used_seconds = 0 if view.get("windowed") else self._secret_seconds_used[phase_key]
            deadline = min(deadline, started_at + self._seat_context.secret_seconds - used_seconds)
        move = get_forced_move(view, self._events) or self._request_move(
            view, self._hints, deadline - SUBMIT_MARGIN_SECONDS
        )
        self._secret_seconds_used[phase_key] += time.monotonic() - started_at
        if is_timed and not view.get("windowed") and move == {"action": "hunter", "target": 0}:
            # A hunter who does not shoot must take as long as any other dead seat.
            sleep_until(deadline - SUBMIT_MARGIN_SECONDS)
        return move

    def _is_timed_secret_turn(self, view: View) -> bool:
        is_secret = view["phase"] in SECRET_PHASES or view["phase"] == get_role(get_seat_and_role(view)[1]).night_phase
        return is_secret and self._seat_context.secret_seconds < math.inf

    def _request_move(self, view: View, hints: Hints, deadline: float) -> Move:
        if self._conversation is None:
            self._conversation, stored_move = self._seat_context.load_conversation(view)
            if stored_move:
                return stored_move
        conversation, requester = self._conversation, self._create_requester(view)
        limits = requester.limits = conversation.limits
        turn_prompt = TurnPrompt(view, self._events)
        prompt = turn_prompt.build_prompt(hints.format_lines(view))

        def build_system_message() -> str:
            return build_system_prompt(
                {**view, "names": {}} if limits.omits_names else view,
                self._personality,
                [] if limits.omits_lessons else self._seat_context.get_lessons(turn_prompt.role),
                requester.context_tokens,
            )

        build_messages = partial(
            conversation.build_request, self._events, prompt, build_system_message=build_system_message
        )
        outcome = requester.ask(build_messages, turn_prompt.schema, turn_prompt.parse_move, deadline - time.monotonic())
        move = outcome.value or self._get_builtin_move(view)
        reasoning = outcome.reply.get_text("reasoning")[:500] if outcome.value and outcome.reply else ""
        conversation.extend(outcome.messages, turn_prompt.build_answer(move, reasoning), len(self._events))
        return self._record_move(view, outcome, move, conversation)

    def _rephrase_builtin_move(self, view: View) -> Move:
        draft = self._get_builtin_move(view)
        if draft["action"] != "speech":
            return draft
        messages = [
            make_message("system", build_phrasing_prompt(view, self._personality)),
            make_message("user", quote_text(draft["text"])),
        ]
        schema = build_object_schema({"text": build_text_schema("text", view["language"])})
        parse_reply = partial(parse_rephrased_speech, draft, view)
        outcome = self._create_requester(view).ask(
            lambda max_tokens: messages, schema, parse_reply, self._seat_context.turn_seconds - SUBMIT_MARGIN_SECONDS
        )
        return self._record_move(view, outcome, outcome.value or draft, None)

    def _record_move(
        self, view: View, outcome: RequestOutcome[Move], move: Move, conversation: Conversation | None
    ) -> Move:
        if outcome.value is None:
            self.fallbacks.append(f"The model's answer was not used: {outcome.problems[-1]}")
        self._seat_context.record_turn(view, outcome, move, conversation)
        return move

    def _create_requester(self, view: View) -> Requester:
        client = self._seat_context.get_client(self._endpoint)
        return Requester(client, view["language"], self._seat_context.budget, self._is_timed_secret_turn(view))

    def _get_builtin_move(self, view: View) -> Move:
        new_events, self._builtin_event_count = self._events[self._builtin_event_count :], len(self._events)
        return self._builtin_player.act({**view, "events": new_events})

    @cached_property
    def _builtin_player(self) -> BuiltinPlayer:
        return BuiltinPlayer(self._seed, self._parameters, self._personality)
