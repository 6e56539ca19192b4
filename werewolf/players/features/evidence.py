"""The public evidence of one game, as a sparse linear map from the weights to a potential."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from werewolf.players.features import conversation_extraction, extraction
from werewolf.players.features.catalogue import PROOF_WEIGHT_INDEX, compile_features
from werewolf.players.features.extraction import Observation
from werewolf.players.features.layout import WOLF_SLOT, get_layout
from werewolf.players.features.public_state import PublicState, Rules, SpeechClaims
from werewolf.rules import Board, Event
from werewolf.rules.events import SpeechEvent
from werewolf.talk import read_badge_plan, read_claims

PUBLIC_EVENT_KINDS = frozenset(
    {"candidates", "withdrawn", "sheriff", "dawn", "speech", "ballots", "exile"}
    | {"idiot_revealed", "shot", "duel", "self_destruct"}
)

type Entry = tuple[int, int, float]  # A weight's index, the cell that it is added to, and its coefficient.
type AliveHistory = tuple[tuple[int, ...], ...]  # The living seats after each death that did not end the game.


class Checkpoint(NamedTuple):
    """The extent of the evidence when a decision was due. Learning compares the belief there with the deal."""

    occasion: Literal["claim", "sheriff", "exile", "night"]
    entry_count: int
    alive_history: AliveHistory


class PublicEvidence:
    def __init__(self, board: Board, rules: Rules, names: Mapping[str, str] | None = None) -> None:
        self.state = PublicState(board, rules)
        self.layout = get_layout(board)
        self.names = names
        self.event_count = 0
        self.observations: list[Observation] = []
        self.entries: list[Entry] = []
        self.alive_history: AliveHistory = ()
        self.checkpoints: list[Checkpoint] = []
        self._uncontested_seer: tuple[int, float] = (0, 0)
        self._terms = compile_features(self.layout)

    def add_event(self, event: Event) -> None:
        """Add the next event whose kind is in `PUBLIC_EVENT_KINDS`."""
        state = self.state
        self.event_count += 1
        state.day = event.get("day", state.day)
        if event["kind"] == "speech":
            self._add_speech(event)
            return
        if event["kind"] == "ballots" and event["round"] == 1:
            self._add_checkpoint(event["poll"])
        elif event["kind"] == "dawn" and state.day > 1:
            self._add_checkpoint("night")
        self._add_observations(extraction.extract_event(state, event))
        self._add_proofs(event)
        alive_count = len(state.alive)
        state.record_event(event)
        if len(state.alive) != alive_count:
            self.alive_history += (tuple(state.alive),)

    def list_entries(self, observations: Iterable[Observation]) -> list[Entry]:
        terms = self._terms
        return [
            (weight_index, offset + actor * actor_stride + target * target_stride, strength)
            for key, actor, target, strength in observations
            for weight_index, offset, actor_stride, target_stride in terms[key]
        ]

    def _add_speech(self, event: SpeechEvent) -> None:
        state, seat, text = self.state, event["seat"], event.get("text") or ""
        claim_list = event.get("claims")
        if claim_list is None:
            claim_list = read_claims(text, seat, board=state.board, names=self.names)
        claims = SpeechClaims(state.board, seat, claim_list)
        had_seer = "seer" in state.claimed_roles.values()
        self._add_observations(extraction.extract_claims(state, seat, claims))
        self._add_observations(extraction.extract_opinions(state, seat, claims))
        if side := state.find_new_side(seat, claims):
            state.sides[seat] = side
            self._add_observations(extraction.extract_side(state, seat, side))
        if seat in state.conversation.open_questions:
            self._add_observations(conversation_extraction.record_answers(state, event, claim_list, claims, self.names))
        # A training script sends only claims, and its text has nothing more to parse.
        if "questions" in event or event.get("claims") is None or "?" in text or "？" in text:
            conversation_extraction.record_questions(state, event, self.names)
            self._add_observations(conversation_extraction.record_citations(state, event, claims, self.names))
        state.record_speech(seat, claims)
        self._update_uncontested_seer()
        if state.claimed_roles.get(seat) == "seer":
            if state.is_badge_at_stake(seat):
                plan = read_badge_plan(text, board=state.board, names=self.names) if text else ()
                state.badge_plans[seat] = next((target for target in plan if target != seat), 0)
            if not had_seer:
                self._add_checkpoint("claim")  # The next speakers judge it before they know of any counterclaim.

    def _update_uncontested_seer(self) -> None:
        """This feature is a property of the current state, so its previous observation is cancelled."""
        previous, current = self._uncontested_seer, extraction.measure_uncontested_seer(self.state)
        if current != previous:
            self._uncontested_seer = current
            changes = ((previous[0], -previous[1]), current)
            self._add_observations(("seer_is_uncontested", seat, 0, strength) for seat, strength in changes if seat)

    def _add_observations(self, observations: Iterable[Observation]) -> None:
        if new_observations := list(observations):
            self.observations += new_observations
            self.entries += self.list_entries(new_observations)

    def _add_proofs(self, event: Event) -> None:
        if event["kind"] == "exile" and event["seat"]:
            self._add_proof(event["seat"], ["idiot"], -1)
        elif event["kind"] == "idiot_revealed":
            self._add_proof(event["seat"], ["idiot"])
        elif event["kind"] == "shot" and event["target"]:
            self._add_proof(event["seat"], self.state.board.list_roles_in("shooter"))
        elif event["kind"] == "duel":
            self._add_proof(event["seat"], ["knight"])
            self._add_proof(event["target"], [self.layout.slots[WOLF_SLOT]], 1 if event["wolf"] else -1)
        elif event["kind"] == "self_destruct":
            self._add_proof(event["seat"], ["white_wolf_king" if event.get("target") else "wolf"])

    def _add_proof(self, seat: int, roles: Iterable[str], sign: int = 1) -> None:
        """Record that `seat` has one of `roles`, or with `sign` -1 that it has none of them."""
        layout = self.layout
        slots = [slot for role in roles for slot in layout.list_slots(role)]
        self.entries += [(PROOF_WEIGHT_INDEX, layout.get_cell(seat, slot), sign) for slot in slots]

    def _add_checkpoint(self, occasion: Literal["claim", "sheriff", "exile", "night"]) -> None:
        self.checkpoints.append(Checkpoint(occasion, len(self.entries), self.alive_history))
