"""Families of scripts that neither training nor a league's checks meet.

They extend `textbook`, which training does meet, and share no code with the training scripts. Each is also a player:
python:benchmarks.opponents:Name.
"""

from collections import Counter

from werewolf.players.scripted.textbook import Textbook
from werewolf.rules import Claim, Move, View


class NeverCounterclaims(Textbook):
    """The wolves hide, and follow the real seer unless a packmate is at stake."""

    def _claims_seer(self) -> bool:
        return self._role == "seer"

    def _get_believed_seer(self) -> int:
        if not self._notes.pack:
            return super()._get_believed_seer()
        return next((seer for seer in self._notes.reports if not self._is_caught_lying(seer)), 0)


class ClaimsWitch(NeverCounterclaims):
    def _list_role_claims(self, view: View) -> list[Claim]:
        if self._notes.pack and self._get_false_seer() == self._seat:
            return [{"kind": "role", "role": "witch"}]
        return super()._list_role_claims(view)


class AlwaysClaimsSeer(Textbook):
    def _claims_seer(self) -> bool:
        return self._role == "seer" or bool(self._notes.pack)


class Silent(NeverCounterclaims):
    """Only the real seer says anything."""

    def _list_claims(self, view: View) -> list[Claim]:
        return super()._list_claims(view) if self._role == "seer" else []


class Bloc(Textbook):
    """The wolves all vote for the real seer, or else the lowest good seat, whatever they said."""

    def _choose_target(self, action: str, seats: list[int]) -> int:
        if action != "vote" or not self._notes.pack:
            return super()._choose_target(action, seats)
        good_seats = [seat for seat in seats if seat not in self._notes.pack] or seats
        return min(good_seats, key=lambda seat: (seat not in self._notes.reports, seat), default=0)


class SidesWithTheSeer(Textbook):
    """One wolf counterclaims; the others back the real seer, and vote their packmate out."""

    def _get_believed_seer(self) -> int:
        if not self._notes.pack or self._claims_seer():
            return super()._get_believed_seer()
        return next((seer for seer in self._notes.reports if seer not in self._notes.pack), 0)

    def _compute_suspicion(self) -> dict[int, float]:
        suspicion = super()._compute_suspicion()
        for packmate in () if self._claims_seer() else self._notes.pack:
            suspicion[packmate] += 50
        return suspicion


class FollowsLastClaim(Textbook):
    def _get_credibility(self, seer: int) -> float:
        return list(self._notes.reports).index(seer)


class FollowsElection(Textbook):
    def _get_credibility(self, seer: int) -> float:
        vote_count = sum(poll == "sheriff" and target == seer for poll, _, target in self._notes.ballots)
        return vote_count + self._tie_breaks[seer] / 2


class Erratic(Textbook):
    """A quarter of its ballots go to a random seat."""

    def _choose_target(self, action: str, seats: list[int]) -> int:
        if action == "vote" and seats and self._rng.random() < 0.25:
            return self._rng.choice(seats)
        return super()._choose_target(action, seats)


class QuietFollower(Textbook):
    """Unless it claims a god, it says nothing and votes for the seat on which most votes are called."""

    def _choose_target(self, action: str, seats: list[int]) -> int:
        calls = Counter(target for target in self._notes.vote_calls.values() if target in seats)
        if action == "vote" and calls and not self._claims_seer():
            return calls.most_common(1)[0][0]
        return super()._choose_target(action, seats)

    def _list_claims(self, view: View) -> list[Claim]:
        return super()._list_claims(view) if self._claims_seer() or self._role in self._notes.board.god_roles else []


class VillagerFollower(QuietFollower):
    """As `QuietFollower`, but it says "I am a villager" in every speech."""

    def _list_claims(self, view: View) -> list[Claim]:
        return super()._list_claims(view) or [{"kind": "role", "role": "villager"}]


class EchoFollower(VillagerFollower):
    """As `VillagerFollower`, but it also repeats the vote that most others have called."""

    def _list_claims(self, view: View) -> list[Claim]:
        claims = super()._list_claims(view)
        calls = Counter(target for target in self._notes.vote_calls.values() if target != self._seat)
        if calls and view["phase"] == "day-speech" and claims == [{"kind": "role", "role": "villager"}]:
            claims.append({"kind": "vote", "target": calls.most_common(1)[0][0]})
        return claims


class TextOnly(Textbook):
    """Sends sentences without claims."""

    def act(self, view: View) -> Move:
        move = super().act(view)
        move.pop("claims", None)
        return move


FOLLOWERS = (QuietFollower, VillagerFollower, EchoFollower)
FAMILIES = (
    *(NeverCounterclaims, ClaimsWitch, AlwaysClaimsSeer, Silent, Bloc, SidesWithTheSeer),
    *(FollowsLastClaim, FollowsElection, Erratic, TextOnly, *FOLLOWERS),
)
