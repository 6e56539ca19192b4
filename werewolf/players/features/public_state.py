"""The public facts of a game, indexed for lookup."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from werewolf.players.features.conversation import BrokenCall, ConversationState
from werewolf.rules import Board, Claim, Event
from werewolf.rules.events import BallotsEvent
from werewolf.talk import Reason, Why

type Rules = Mapping[str, bool | str]

SHERIFF_VOTE_WEIGHT = 1.5


class SpeechClaims:
    """The claims of one speech by kind. Claims that `board` cannot have, and opinions on oneself, are dropped."""

    __slots__ = ("checks", "poisoned", "protected", "role", "saved", "suspects", "trusts", "vote")

    def __init__(self, board: Board, seat: int, claims: Iterable[Claim]) -> None:
        self.role: str | None = None
        self.checks: dict[int, bool] = {}
        self.suspects: list[int] = []
        self.trusts: list[int] = []
        self.saved = self.poisoned = self.protected = self.vote = 0
        for claim in claims:
            if claim["kind"] == "role":
                if claim["role"] in board.wolf_roles:
                    self.role = "wolf"
                elif claim["role"] in board.counts:
                    self.role = claim["role"]
                continue
            kind, target = claim["kind"], claim["target"]
            if kind not in board.claim_kinds or target not in board.seats:
                continue
            if target == seat and kind not in ("saved", "protected"):
                continue
            if claim["kind"] == "check":
                self.checks[target] = claim["wolf"]
            elif kind in ("suspect", "trust"):
                seats = self.suspects if kind == "suspect" else self.trusts
                if target not in seats:
                    seats.append(target)
            elif kind in self.__slots__:
                setattr(self, kind, target)


class Poll(NamedTuple):
    name: str
    day: int
    votes: dict[int, int]
    vote_calls: dict[int, int]


class PublicState:
    def __init__(self, board: Board, rules: Rules) -> None:
        seats = board.seats
        self.board = board
        self.rules: Rules = {**board.options.to_dict(), **rules}
        self.day = 1
        self.alive = list(seats)
        self.sheriff = 0
        self.candidates: list[int] = []
        self.withdrawn: list[int] = []
        self.is_campaigning = False
        self.badge_sources: dict[int, int] = {}  # The previous sheriff, by successor.
        self.badge_denials: dict[int, int] = {}  # The previous sheriff, by the seat in its badge plan that it skipped.
        self.dawns: dict[int, list[int]] = {}
        self.exiled: list[int] = []
        self.proven_roles: dict[int, str] = {}
        self.shots: dict[int, int] = {}
        self.duel_survivors: dict[int, int] = {}  # The knight, by the good seat that it challenged.
        self.self_destructs: dict[int, int] = {}  # The seat taken along, or 0, by wolf.
        self.polls: list[Poll] = []
        self.sheriff_ballots: dict[int, int] = {}

        self.claimed_roles: dict[int, str] = {}  # In the order of claiming.
        self.checks: dict[int, dict[int, bool]] = {seat: {} for seat in seats}
        self.badge_plans: dict[int, int] = {}  # The next seat that each seer claimant will check.
        self.saved: dict[int, int] = {}
        self.poisoned: dict[int, int] = {}
        self.protected: dict[int, int] = {}
        self.accused: dict[int, dict[int, int]] = {seat: {} for seat in seats}  # [speaker][target] is the last day.
        self.trusted: dict[int, dict[int, int]] = {seat: {} for seat in seats}
        self.sides: dict[int, int] = {}  # The seer claimant that each seat last preferred to its rivals.
        self.speech_counts = dict.fromkeys(seats, 0)
        self.latest_claims: dict[int, SpeechClaims] = {}  # In the order of speaking.
        self.late_claimants: set[int] = set()
        self.inconsistent_seats: set[int] = set()
        self.upgraded_claimants: set[int] = set()  # They claimed villager, and later a god.
        self.abandoned_roles: set[str] = set()  # The gods' roles whose claim some seat has taken back.
        self.sheriff_defectors: set[int] = set()  # They have spoken since turning on the seat that they elected.
        self.conversation = ConversationState()

        self.vote_calls: dict[int, int] = {}  # The vote that each seat has announced today.
        self.spoken: list[int] = []  # In the current round of speeches.
        self.tied: list[int] = []  # The leaders of today's last exile ballot.

    def list_claimants(self, role: str) -> list[int]:
        return [seat for seat, claimed in self.claimed_roles.items() if claimed == role]

    def list_accusing_seers(self, seat: int) -> list[int]:
        return [seer for seer, checks in self.checks.items() if checks and checks.get(seat)]

    def list_voters(self) -> list[int]:
        """Return the living seats that can vote and be voted for."""
        return [seat for seat in self.alive if self.proven_roles.get(seat) != "idiot"]

    def has_claimed_god(self, seat: int) -> bool:
        return self.claimed_roles.get(seat) in self.board.god_roles

    def are_opposed(self, seat: int, other: int) -> bool:
        """Whether the claims of the two seats oblige each to call the other a wolf."""
        role = self.claimed_roles.get(seat)
        if role and role == self.claimed_roles.get(other) and role in self.board.god_roles:
            return True
        return self.checks[other].get(seat, False) or self.checks[seat].get(other, False)

    def get_stance(self, seat: int, target: int) -> Literal["suspect", "trust"] | None:
        """Return the latest opinion that `seat` has stated on `target`."""
        accused_day, trusted_day = self.accused[seat].get(target, 0), self.trusted[seat].get(target, 0)
        if accused_day != trusted_day or not accused_day:
            return "suspect" if accused_day > trusted_day else "trust" if trusted_day else None
        return "trust" if target in self.latest_claims[seat].trusts else "suspect"

    def is_uncommitted(self, seat: int) -> bool:
        """Whether `seat` has spoken, but never with an opinion or a god's claim."""
        return bool(self.speech_counts[seat]) and not (
            self.accused[seat] or self.trusted[seat] or self.has_claimed_god(seat)
        )

    def has_voted_for(self, voter: int, target: int, poll_name: str = "exile") -> bool:
        return any(poll.name == poll_name and poll.votes.get(voter) == target for poll in self.polls)

    def is_badge_at_stake(self, seat: int) -> bool:
        return self.is_campaigning or self.sheriff == seat

    def get_vote_weight(self, seat: int) -> float:
        return SHERIFF_VOTE_WEIGHT if seat == self.sheriff else 1.0

    def get_skipped_successor(self, successor: int) -> int:
        """Return the seat that a seer sheriff, killed last night, reports as a wolf by not passing it the badge."""
        planned = self.badge_plans.get(self.sheriff, 0)
        if self.day == 1 or self.sheriff not in self.dawns.get(self.day, ()) or planned in self.checks[self.sheriff]:
            return 0
        return planned if planned in self.alive and planned != successor else 0

    def infer_claimed_role(self, seat: int, claims: SpeechClaims) -> str | None:
        """Reporting a night action claims its role, unless `seat` has claimed another god."""
        if claims.role or self.has_claimed_god(seat):
            return claims.role
        if claims.checks:
            return "seer"
        return "witch" if claims.saved or claims.poisoned else "guard" if claims.protected else None

    def find_new_side(self, seat: int, claims: SpeechClaims) -> int:
        """Return the one rival seer that `claims` favour, or 0 if there is none or `seat` already sides with it."""
        seers = self.list_claimants("seer")
        if len(seers) < 2 or seat in seers or self.infer_claimed_role(seat, claims) == "seer":
            return 0
        scores = [
            (seer in claims.trusts)
            - (seer == claims.vote or seer in claims.suspects)
            + self.checks[seer].get(claims.vote, False)
            for seer in seers
        ]
        top_score = max(scores)
        side = seers[scores.index(top_score)]
        return side if scores.count(top_score) == 1 and side != self.sides.get(seat) else 0

    def record_speech(self, seat: int, claims: SpeechClaims) -> None:
        role = self.infer_claimed_role(seat, claims)
        if role and role != self.claimed_roles.get(seat):
            if self.has_claimed_god(seat):
                self.inconsistent_seats.add(seat)
                self.abandoned_roles.add(self.claimed_roles[seat])
                self.checks[seat] = {}
            if role in self.board.god_roles:
                self.conversation.add_development(Reason(Why.NEW_CLAIM, seat))
                for rival in self.list_claimants(role):
                    self.conversation.add_development(Reason(Why.RIVAL_CLAIM, rival, seat))
                if self.claimed_roles.get(seat) == "villager":
                    self.upgraded_claimants.add(seat)
            if role == "seer" and self.speech_counts[seat]:
                self.late_claimants.add(seat)
            self.claimed_roles.pop(seat, None)
            self.claimed_roles[seat] = role
        if claims.checks and self.claimed_roles.get(seat) == "seer":
            checks = self.checks[seat]
            if any(checks.get(target, is_wolf) != is_wolf for target, is_wolf in claims.checks.items()):
                self.inconsistent_seats.add(seat)
            for target, is_wolf in claims.checks.items():
                if checks.get(target) != is_wolf:
                    self._record_report(Reason(Why.CHECKED_WOLF if is_wolf else Why.CHECKED_GOOD, target, seat))
            checks.update(claims.checks)
        if claims.saved and claims.saved != self.saved.get(seat):
            self._record_report(Reason(Why.SAVED, claims.saved, seat))
            self.saved[seat] = claims.saved
        if claims.poisoned:
            self.poisoned[seat] = claims.poisoned
        if claims.protected:
            self.protected[seat] = claims.protected
        for target in claims.trusts:
            self.trusted[seat][target] = self.day
        for target in claims.suspects:
            self.accused[seat][target] = self.day
        if claims.vote:
            self.accused[seat][claims.vote] = self.day
            self.vote_calls[seat] = claims.vote
        self.speech_counts[seat] += 1
        self.latest_claims.pop(seat, None)
        self.latest_claims[seat] = claims
        self.spoken.append(seat)
        self.conversation.record_speech(seat)
        if elected := self.sheriff_ballots.get(seat):
            is_accused = elected == claims.vote or elected in claims.suspects or claims.checks.get(elected)
            if is_accused or (len(self.polls) > 1 and self.has_voted_for(seat, elected)):
                self.sheriff_defectors.add(seat)

    def _record_report(self, reason: Reason) -> None:
        self.conversation.add_development(reason)
        self.conversation.add_development(Reason(Why.NEW_REPORT, reason.other))

    def record_event(self, event: Event) -> None:
        """Apply any public event except a speech."""
        if event["kind"] == "candidates":
            self.candidates, self.is_campaigning = list(event["seats"]), True
        elif event["kind"] == "withdrawn":
            self.withdrawn = list(event["seats"])
        elif event["kind"] == "sheriff":
            self._record_sheriff(event["seat"] or 0)
        elif event["kind"] == "dawn":
            self.dawns[self.day] = list(event["dead"])
            self.is_campaigning = False
            self.vote_calls, self.spoken, self.tied = {}, [], []
            self._remove_seats(*event["dead"])
        elif event["kind"] == "ballots":
            self._record_ballots(event)
        elif event["kind"] == "exile" and event["seat"]:
            self.exiled.append(event["seat"])
            self._remove_seats(event["seat"])
        elif event["kind"] == "idiot_revealed":
            self._record_proof(event["seat"], "idiot")
        elif event["kind"] == "shot" and event["target"]:
            self.shots[event["seat"]] = event["target"]
            if len(shooters := self.board.list_roles_in("shooter")) == 1:
                self._record_proof(event["seat"], shooters[0])
            self._remove_seats(event["target"])
        elif event["kind"] == "duel":
            self._record_proof(event["seat"], "knight")
            if event["wolf"]:
                self.proven_roles[event["target"]] = "wolf"
            else:
                self.duel_survivors[event["target"]] = event["seat"]
                self.conversation.add_development(Reason(Why.SURVIVED_DUEL, event["target"], event["seat"]))
            self._remove_seats(event["target"] if event["wolf"] else event["seat"])
        elif event["kind"] == "self_destruct":
            self.proven_roles[event["seat"]] = "wolf"
            self.self_destructs[event["seat"]] = event.get("target") or 0
            self._remove_seats(event["seat"], self.self_destructs[event["seat"]])

    def _record_proof(self, seat: int, role: str) -> None:
        self.proven_roles[seat] = "wolf" if role in self.board.wolf_roles else role

    def _record_sheriff(self, successor: int) -> None:
        if self.sheriff and (skipped := self.get_skipped_successor(successor)):
            self.badge_denials[skipped] = self.sheriff
        if self.sheriff and successor:
            self.badge_sources[successor] = self.sheriff
        self.sheriff, self.is_campaigning, self.spoken = successor, False, []

    def _record_ballots(self, event: BallotsEvent) -> None:
        votes = parse_votes(event)
        self.polls.append(Poll(event["poll"], self.day, votes, dict(self.vote_calls)))
        self.spoken = []
        if event["poll"] == "sheriff":
            self.sheriff_ballots = votes
            self.conversation.election_index = self.conversation.speech_count
            return
        self._record_broken_calls(votes)
        tally: dict[int, float] = {}
        for voter, target in votes.items():
            if target:
                tally[target] = tally.get(target, 0) + self.get_vote_weight(voter)
        top_count = max(tally.values(), default=0)
        self.tied = [seat for seat, count in tally.items() if count == top_count]

    def _record_broken_calls(self, votes: dict[int, int]) -> None:
        """A call binds only if its seat could be voted for. In a runoff, it must have been made since the tie."""
        conversation, candidates = self.conversation, self.tied or self.list_voters()
        for voter, announced in self.vote_calls.items():
            is_binding = announced in candidates and (
                not self.tied or (voter in self.tied and self.latest_claims[voter].vote)
            )
            if is_binding and votes.get(voter, announced) != announced:
                developments = conversation.list_developments(voter)
                broken_call = BrokenCall(announced, votes[voter], developments, conversation.speech_count)
                conversation.broken_calls[voter] = broken_call

    def _remove_seats(self, *dead: int) -> None:
        self.alive = [seat for seat in self.alive if seat not in dead]


def parse_votes(event: BallotsEvent) -> dict[int, int]:
    return {int(voter): target or 0 for voter, target in event["votes"].items()}
