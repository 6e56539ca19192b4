"""What both sides have in common: dispatching a turn, and turning a belief into a speech's claims."""

from abc import ABC, abstractmethod
from random import Random

from werewolf.players.base import BADGE_PLAN_TEXT, choose_legal_move, list_targets
from werewolf.players.belief.private_belief import PrivateBelief, SeatBelief
from werewolf.players.features.conversation import OpenQuestion
from werewolf.players.policy.answers import answer_opinion, answer_role, list_answers
from werewolf.players.policy.tactics import Playbook
from werewolf.rules import MAX_CLAIMS, Actions, Claim, Move

# All of these are wolf probabilities, or differences between two.
ANNOUNCED_VOTE_BONUS = 0.15  # How much likelier another seat must become before an announced vote changes.
MIN_SUSPECT_PROBABILITY = 0.6
MIN_ASKED_CALL_PROBABILITY = 0.45  # For a seat that has been asked for its vote.
MAX_TRUSTED_SEER_PROBABILITY = 0.4
MAX_TRUST_PROBABILITY = 0.15
MIN_CORNERED_PROBABILITY = 0.55
TIE_BREAK_NOISE = 0.004


class Policy(ABC):
    def __init__(self, belief: PrivateBelief, playbook: Playbook, rng: Random) -> None:
        self.belief = belief
        self.private = belief.private
        self.state = belief.private.public
        self.seat = belief.private.seat
        self.playbook = playbook
        self.rng = rng

    def choose_move(self, actions: Actions, out_of_turn: Actions) -> Move:
        """Answer a turn that offers `actions`. A speech may be replaced by one of `out_of_turn`."""
        action = next(iter(actions))
        targets = list_targets(actions, action, self.seat)
        match action:
            case "speech":
                return (self.choose_day_action(out_of_turn) if out_of_turn else None) or self._compose_speech()
            case "vote":
                return {"action": action, "target": self.choose_vote(targets) if targets else 0}
            case "sheriff_vote":
                return {"action": action, "target": self.choose_sheriff(targets) if targets else 0}
            case "sheriff_run" | "sheriff_not":
                return {"action": "sheriff_run" if self.should_run() else "sheriff_not"}
            case "sheriff_stay" | "sheriff_quit":
                return {"action": "sheriff_stay" if self._should_stay() else "sheriff_quit"}
            case "direction":
                return {"action": action, "text": self._choose_direction()}
            case "pass_sheriff":
                return {"action": action, "target": self.choose_successor(targets) if targets else 0}
            case "hunter":
                return {"action": action, "target": self.choose_shot(targets) if targets else 0}
        return self.choose_night_action(actions) or choose_legal_move(actions, self.rng)

    @abstractmethod
    def get_professed_belief(self) -> SeatBelief:
        """Return the belief that this seat shows to the table."""

    @abstractmethod
    def list_role_claims(self) -> list[Claim]:
        """Return what this speech says about the seat's own role and night actions."""

    @abstractmethod
    def can_claim_villager(self) -> bool: ...

    @abstractmethod
    def choose_vote(self, targets: list[int]) -> int: ...

    @abstractmethod
    def should_run(self) -> bool: ...

    @abstractmethod
    def choose_successor(self, targets: list[int]) -> int: ...

    @abstractmethod
    def choose_shot(self, targets: list[int]) -> int: ...

    @abstractmethod
    def choose_day_action(self, actions: Actions) -> Move | None: ...

    @abstractmethod
    def choose_night_action(self, actions: Actions) -> Move | None:
        """Return None if the policy knows none of `actions`."""

    def clear_cached_beliefs(self) -> None:
        """Each of them keeps an outdated posterior in memory until the seat's next turn: 130 kB on twelve seats."""
        self.belief.clear_cache()

    def choose_sheriff(self, targets: list[int]) -> int:
        belief = self.get_professed_belief()
        seer = belief.estimate_role("seer")
        return self.choose_best({seat: seer[seat] - belief.wolf[seat] for seat in targets})

    def choose_check(self, targets: list[int]) -> int:
        wolf = self.get_professed_belief().wolf
        return self.choose_best({seat: wolf[seat] if wolf[seat] < 0.9 else 0 for seat in targets})

    def get_min_call_probability(self) -> float:
        """Return the wolf probability below which a vote is announced only if few speakers remain."""
        return MIN_SUSPECT_PROBABILITY

    def can_accuse(self, seat: int) -> bool:
        """Whether `seat` may be named as a second suspect."""
        return True

    def commit_to_suspect(self, seat: int) -> None:  # noqa: B027 (an optional hook)
        """Called when the speech being composed will accuse `seat`."""

    def choose_best(self, scores: dict[int, float]) -> int:
        """Return the seat with the top score. Near-ties are broken at random, so that no seat number is favoured."""
        draw = self.rng.random
        return max(scores, key=lambda seat: scores[seat] + draw() * TIE_BREAK_NOISE)

    def is_cornered(self) -> bool:
        state = self.state
        if state.is_campaigning or self.seat not in state.alive:
            return False
        call_count = list(state.vote_calls.values()).count(self.seat)
        if call_count >= 2 or self.seat in state.tied:
            return True
        is_accused = bool(call_count or state.list_accusing_seers(self.seat))
        return is_accused and self.belief.public.get_wolf_probabilities()[self.seat] > MIN_CORNERED_PROBABILITY

    def _compose_speech(self) -> Move:
        state, claims = self.state, self.list_role_claims()
        checked = [claim["target"] for claim in claims if claim["kind"] == "check"]
        questions = state.conversation.open_questions.get(self.seat, [])
        suspect, announces_vote = self._choose_main_suspect(questions)
        wolf = self.get_professed_belief().wolf
        unchecked = sorted(
            (seat for seat in self.private.list_other_seats() if seat not in checked), key=wolf.__getitem__
        )
        suspects = [suspect] if suspect in unchecked else []
        suspects += [
            seat
            for seat in unchecked
            if seat not in (suspect, state.sheriff_ballots.get(self.seat))
            and wolf[seat] > MIN_SUSPECT_PROBABILITY
            and (state.speech_counts[seat] or state.polls)
            and self.can_accuse(seat)
        ][-1:]
        claims += [{"kind": "suspect", "target": seat} for seat in suspects]
        claims += [{"kind": "trust", "target": seat} for seat in self._list_trusted(unchecked) if seat not in suspects]
        if announces_vote:
            claims.append({"kind": "vote", "target": suspect})
        planned_check = self._choose_badge_plan(unchecked) if checked else 0
        text = BADGE_PLAN_TEXT.format(seat=planned_check) if planned_check else ""
        if not questions:
            return {"action": "speech", "text": text, "claims": claims}
        self._add_answering_claims(claims, questions)
        return {"action": "speech", "text": text, "claims": claims, "answers": list_answers(questions)[:MAX_CLAIMS]}

    def _add_answering_claims(self, claims: list[Claim], questions: list[OpenQuestion]) -> None:
        wolf = self.get_professed_belief().wolf
        for _, question, _ in questions:
            if question["topic"] == "role" and all(claim["kind"] != "role" for claim in claims):
                claims[:0] = answer_role(self.state, self.seat, self.can_claim_villager(), self.rng)
            about = question.get("about", self.seat)
            rated = [claim["target"] for claim in claims if claim["kind"] in ("check", "suspect", "trust")]
            if about != self.seat and about not in rated and len(claims) < MAX_CLAIMS - 1:
                opinions = answer_opinion(self.state, self.seat, about, wolf[about])
                claims += [claim for claim in opinions if claim["kind"] == "trust" or self.can_accuse(about)]

    def _choose_main_suspect(self, questions: list[OpenQuestion]) -> tuple[int, bool]:
        """Return the seat that this one would vote for, or 0, and whether to announce that vote."""
        state, voters = self.state, self.state.list_voters()
        targets = [seat for seat in state.tied or voters if seat != self.seat]
        if state.is_campaigning or self.seat not in state.alive or not targets:
            return 0, False
        suspect = self.choose_vote(targets)
        is_asked = questions and any(each.question["topic"] == "vote" for each in questions)
        min_probability = MIN_ASKED_CALL_PROBABILITY if is_asked else self.get_min_call_probability()
        is_decided = (
            bool(state.tied)
            or self.get_professed_belief().wolf[suspect] >= min_probability
            or len(state.alive) - len(state.spoken) <= 3
        )
        if not (is_decided or state.speech_counts[suspect]):
            return 0, False
        self.commit_to_suspect(suspect)
        can_vote = self.seat in voters and (state.rules["tied_players_vote"] or self.seat not in state.tied)
        return suspect, is_decided and bool(can_vote)

    def _list_trusted(self, seats: list[int]) -> list[int]:
        """Return the seer to side with, and the one other seat that looks best."""
        state, wolf = self.state, self.get_professed_belief().wolf
        seats = [seat for seat in seats if wolf[seat] < MAX_TRUSTED_SEER_PROBABILITY]
        seats = [seat for seat in seats if not state.are_opposed(self.seat, seat)]
        seers = [seat for seat in seats if state.claimed_roles.get(seat) == "seer"]
        others = [seat for seat in seats if seat not in seers and wolf[seat] < MAX_TRUST_PROBABILITY]
        return seers[:1] + [seat for seat in others if state.dawns and state.speech_counts[seat]][:1]

    def _choose_badge_plan(self, unchecked: list[int]) -> int:
        state = self.state
        targets = [seat for seat in unchecked if state.claimed_roles.get(seat) != "seer"]
        if not (targets and self.seat in state.alive and state.is_badge_at_stake(self.seat)):
            return 0
        planned = state.badge_plans.get(self.seat, 0)
        if planned in targets and MAX_TRUST_PROBABILITY < self.get_professed_belief().wolf[planned] < 0.9:
            return planned
        return self.choose_check(targets)

    def _should_stay(self) -> bool:
        seers = self.state.list_claimants("seer")
        return self.seat in seers or not any(seat in self.state.candidates for seat in seers)

    def _choose_direction(self) -> str:
        """Make the suspects speak early, before they can hear the others."""
        alive, wolf = self.state.alive, self.get_professed_belief().wolf
        start = alive.index(self.seat)
        rightward_order = alive[start + 1 :] + alive[:start]
        middle = (len(rightward_order) - 1) / 2
        lateness = sum((index - middle) * wolf[seat] for index, seat in enumerate(rightward_order))
        return "left" if lateness > 0 else "right"
