"""The cases that a finished game adds to each topic of `werewolf/knowledge/topics.toml`."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from werewolf.players.deaths import list_dead_seats
from werewolf.players.features.catalogue import CLAIMABLE_GODS
from werewolf.players.features.evidence import PUBLIC_EVENT_KINDS, PublicEvidence
from werewolf.players.features.public_state import parse_votes
from werewolf.players.training.examples import FinishedGame
from werewolf.players.training.simulation import Outcome
from werewolf.rules import Event
from werewolf.rules.events import BallotsEvent, DawnEvent


class Finding(NamedTuple):
    """One case of a topic."""

    topic: str
    is_hit: bool
    event_index: int  # In the game's complete event list.
    group: int = 0  # A topic that compares two choices has the groups 0 and 1.


type Tally = Counter[tuple[str, int, bool]]  # The number of findings by topic, group and `is_hit`.


class _Act(NamedTuple):
    """One observation of a feature."""

    actor: int
    target: int
    event_index: int
    exile_count: int  # The number of exiles before it.


# For these topics, each observation of the feature is a case, and it is a hit if that player is a wolf.
_ACTOR_TOPICS = {"late_seer": "claims_seer_late", "against_lone_seer": "votes.lone_seer", "broken_word": "breaks_word"}
_TARGET_TOPICS = {"wolf_check": "checks_wolf", "first_call": "opens_a_case", "victim_suspect": "victim_had_accused"}


def count_findings(findings: Iterable[Finding]) -> Tally:
    return Counter((finding.topic, finding.group, finding.is_hit) for finding in findings)


def list_findings(game: FinishedGame) -> list[Finding]:
    """`game.events` must include the private events."""
    evidence, event_indices = PublicEvidence(game.board, game.rules, game.names), list[int]()
    for index, event in enumerate(game.events):
        if event["kind"] in PUBLIC_EVENT_KINDS:
            evidence.add_event(event)
            event_indices += [index] * (len(evidence.observations) - len(event_indices))
    return list(_GameReview(game.events, evidence, event_indices).iterate_findings())


def count_simulated_findings(outcome: Outcome) -> Tally:
    """This reuses the simulation's evidence, which does not record the event of each observation."""
    events, evidence = [event for _audience, event in outcome.game.events], outcome.evidence
    return count_findings(_GameReview(events, evidence, [0] * len(evidence.observations)).iterate_findings())


class _GameReview:
    def __init__(self, events: Sequence[Event], evidence: PublicEvidence, event_indices: Sequence[int]) -> None:
        game_over = events[-1]
        if game_over["kind"] != "game_over":
            raise ValueError(f"The last event is {game_over['kind']!r}; expected 'game_over'.")
        self.events, self.state, self.board = events, evidence.state, evidence.state.board
        self.roles = {int(seat): role for seat, role in game_over["roles"].items()}
        self.seats = {role: seat for seat, role in self.roles.items()}  # Meaningful only for unique roles.
        self.pack = {seat for seat, role in self.roles.items() if role in self.board.wolf_roles}
        self.has_pack_won = game_over["winner"] == "wolves"
        self.death_indices = dict.fromkeys(self.roles, len(events))
        self.exiles: list[tuple[int, int]] = []  # Pairs of event index and seat.
        self.dawns: list[tuple[int, DawnEvent]] = []
        self._index_deaths()
        self.acts: defaultdict[str, list[_Act]] = defaultdict(list)
        exile_count = 0
        for (key, actor, target, strength), index in zip(evidence.observations, event_indices, strict=True):
            if strength > 0:
                self.acts[key].append(_Act(actor, target, index, exile_count))
                exile_count += key == "exiled"

    def _index_deaths(self) -> None:
        for index, event in enumerate(self.events):
            if dead_seats := list_dead_seats(event):
                self.death_indices |= dict.fromkeys(dead_seats, index)
            if event["kind"] == "dawn":
                self.dawns.append((index, event))
            elif event["kind"] == "exile" and event["seat"]:
                self.exiles.append((index, event["seat"]))

    def iterate_findings(self) -> Iterator[Finding]:
        for topic, key in _ACTOR_TOPICS.items():
            yield from (Finding(topic, act.actor in self.pack, act.event_index) for act in self.acts[key])
        for topic, key in _TARGET_TOPICS.items():
            yield from (Finding(topic, act.target in self.pack, act.event_index) for act in self.acts[key])
        if "seer" in self.seats:
            yield from self._review_seer_claims(self.seats["seer"])
        yield from self._review_false_claims()
        yield from self._review_events()
        yield from self._review_gods()

    def _list_claims(self, role: str) -> list[_Act]:
        """Return each claimant's first claim to be `role`, in the order of claiming."""
        claims: dict[int, _Act] = {}
        for act in (*self.acts[f"claims_{role}"], *self.acts[f"counterclaims_{role}"]):
            claims.setdefault(act.actor, act)
        return list(claims.values())

    def _review_seer_claims(self, seer: int) -> Iterator[Finding]:
        claims = self._list_claims("seer")
        early_claims = [claim for claim in claims if not claim.exile_count]
        false_claims = [claim for claim in claims if claim.actor in self.pack]
        index = false_claims[0].event_index if false_claims else len(self.events) - 1
        yield Finding("false_seer", self.has_pack_won, index, group=int(not false_claims))
        if len(claims) > 1:
            yield Finding("second_seer", claims[1].actor in self.pack, claims[1].event_index)
        if self.exiles and len(early_claims) == 1:
            yield Finding("lone_seer", early_claims[0].actor == seer, early_claims[0].event_index)
        if not (self.exiles and any(claim.actor == seer for claim in early_claims)):
            return
        exile_index, exiled = self.exiles[0]
        if len(early_claims) > 1 and self.death_indices[seer] >= exile_index:
            yield Finding("seer_contest", exiled == seer, exile_index)
        for index, dawn in self.dawns[bisect_left(self.dawns, exile_index, key=lambda pair: pair[0]) :][:1]:
            if self.death_indices[seer] >= index:
                yield Finding("seer_night", seer in dawn["dead"], index)
                yield Finding("seer_kill", self.has_pack_won, index, group=int(seer not in dawn["dead"]))

    def _review_false_claims(self) -> Iterator[Finding]:
        """A case is a hit if the wolf survived the next exile."""
        god_claims = [claim for role in CLAIMABLE_GODS for claim in self._list_claims(role)]
        for topic, group, acts in (
            ("false_check", 0, self.acts["opens_with_wolf"]),
            ("false_check", 1, self.acts["opens_with_good"]),
            ("false_god", 0, god_claims),
        ):
            for act in acts:
                if act.actor in self.pack and act.exile_count < len(self.exiles):
                    index, exiled = self.exiles[act.exile_count]
                    if self.death_indices[act.actor] >= index:
                        yield Finding(topic, exiled != act.actor, act.event_index, group)

    def _review_events(self) -> Iterator[Finding]:
        pack, victim, protected, seer = self.pack, 0, 0, self.seats.get("seer")
        for index, event in enumerate(self.events):
            if event["kind"] == "ballots" and event["poll"] == "exile" and event["round"] == 1:
                yield from self._review_ballots(index, event)
            elif event["kind"] == "check":
                yield Finding("seer_check", event["wolf"], index)
            elif event["kind"] == "potion" and event["action"] == "witch_poison":
                yield Finding("witch_poison", event["target"] in pack, index)
            elif event["kind"] == "shot" and event["target"] and self.roles[event["seat"]] == "hunter":
                yield Finding("hunter_shot", event["target"] in pack, index)
            elif event["kind"] == "duel":
                yield Finding("knight_duel", event["wolf"], index)
            elif event["kind"] == "sheriff" and "previous" not in event and seer in self.state.candidates:
                yield Finding("seer_badge", event["seat"] == seer, index)
            elif event["kind"] == "sheriff" and "previous" in event and event["seat"]:
                yield Finding("badge_heir", event["seat"] not in pack, index)
            elif event["kind"] == "wolf_target":
                victim = event["target"]
            elif event["kind"] == "protect":
                protected = event["target"]
            elif event["kind"] == "dawn":
                if victim and index == self.dawns[0][0]:
                    yield Finding("first_kill", victim not in event["dead"], index)
                    if "witch" in self.seats:
                        yield Finding("witch_antidote", victim not in pack, index)
                if protected:
                    yield Finding("guard_protection", protected == victim, index)
                victim = protected = 0

    def _review_ballots(self, index: int, event: BallotsEvent) -> Iterator[Finding]:
        pack = self.pack
        votes = {voter: target for voter, target in parse_votes(event).items() if target}
        ballot_counts = Counter(votes.values())
        exiled = next((seat for at, seat in self.exiles if self.events[at]["day"] == event["day"]), 0)
        for voter, target in votes.items():
            if voter in pack:
                yield Finding("packmate_ballot", target in pack, index)
            elif self.roles[voter] == "villager":
                yield Finding("villager_ballot", target in pack, index)
                yield Finding("villager_company", target in pack, index, group=int(ballot_counts[target] == 1))
            if ballot_counts[target] == 1:
                yield Finding("lone_ballot", voter in pack, index)
        for target, wolf_count in Counter(target for voter, target in votes.items() if voter in pack).items():
            if target not in pack:
                yield Finding("pack_bloc", target == exiled, index, group=int(wolf_count == 1))

    def _review_gods(self) -> Iterator[Finding]:
        seats, last_index = self.seats, len(self.events) - 1
        first_indices = _index_first_uses(self.events, self.roles)
        for role in CLAIMABLE_GODS:
            if seat := seats.get(role):
                is_voted_out = seat in self.state.exiled or (role == "idiot" and "idiot_revealed" in first_indices)
                yield Finding(f"{role}_exile", is_voted_out, min(self.death_indices[seat], last_index))
                for claim in self._list_claims(role):
                    yield Finding(f"{role}_claim", claim.actor != seat, claim.event_index)
        if "witch" in seats and (index := self.death_indices[seats["witch"]]) <= last_index:
            yield Finding("witch_unused_poison", "witch_poison" not in first_indices, index)
        for role in ("wolf_king", "white_wolf_king"):
            if role in seats:
                yield Finding(f"{role}_power", role in first_indices, first_indices.get(role, last_index))


def _index_first_uses(events: Sequence[Event], roles: Mapping[int, str]) -> dict[str, int]:
    """Return event indices by potion, by `idiot_revealed`, and by the role of a seat that took another with it."""
    indices: dict[str, int] = {}
    for index, event in enumerate(events):
        if event["kind"] == "potion":
            indices.setdefault(event["action"], index)
        elif event["kind"] == "idiot_revealed":
            indices.setdefault(event["kind"], index)
        elif (event["kind"] == "shot" or event["kind"] == "self_destruct") and event.get("target"):
            indices.setdefault(roles[event["seat"]], index)
    return indices
