"""The policy of the village's side. Its claims are always true; it chooses only when to make them."""

from werewolf.players.base import build_seer_claims, list_targets
from werewolf.players.belief.private_belief import SeatBelief
from werewolf.players.policy import powers
from werewolf.players.policy.base import ANNOUNCED_VOTE_BONUS, Policy
from werewolf.players.policy.endgame_values import can_afford_a_miss, estimate_outlook
from werewolf.players.policy.explanations import find_cause
from werewolf.players.policy.tactics import TACTICS
from werewolf.players.policy.vote_lookahead import estimate_vote_gains
from werewolf.rules import Actions, Claim, Move
from werewolf.talk import Why

SHERIFF_PICK_BONUS = 0.1  # A small doubt is no reason to vote out the seat that this one elected.
FRESH_SHERIFF_PICK_BONUS = 0.3  # On the day of the election, while there is no new report or fact about that seat.
MIN_PLAUSIBLE_PROBABILITY = 0.3  # No announced vote draws a ballot to a seat below this wolf probability.
MIN_EXILE_RISK_PROBABILITY = 0.15  # In the public belief.


class VillagePolicy(Policy):
    def get_professed_belief(self) -> SeatBelief:
        return self.belief.get_belief()

    def should_run(self) -> bool:
        if self.private.role == "seer":
            return not self._is_hiding_as_seer()
        return self.rng.random() < self.playbook.get_value("candidacy")

    def get_min_call_probability(self) -> float:
        return self.playbook.get_value("announcing")

    def list_role_claims(self) -> list[Claim]:
        private = self.private
        if not self._should_reveal():
            return []
        if private.role == "seer":
            return build_seer_claims(private.checks)
        claims: list[Claim] = [{"kind": "role", "role": private.role}]
        if private.saved:
            claims.append({"kind": "saved", "target": private.saved})
        if private.poisoned and private.poisoned not in self.state.alive:
            claims.append({"kind": "poisoned", "target": private.poisoned})
        claims += [{"kind": "protected", "target": seat} for seat in list(private.protections.values())[-3:] if seat]
        return claims

    def can_claim_villager(self) -> bool:
        return self.private.role == "villager"

    def choose_vote(self, targets: list[int]) -> int:
        state = self.state
        announced = state.vote_calls.get(self.seat, 0)
        if announced in targets and not state.conversation.list_developments(self.seat):
            return announced  # Only a new claim, report or cited fact can change an announced vote.
        belief = self.belief.get_belief()
        wolf, god = belief.wolf, belief.god
        outlook = estimate_outlook(state, belief, "night")
        # The extra cost of exiling a god and not a villager, relative to the gain from exiling a wolf.
        stake = max(outlook.without_wolf - min(outlook.without_god, outlook.without_villager), 1e-3)
        god_cost = self.playbook.get_value("caution") * (outlook.without_villager - outlook.without_god) / stake
        scores = {seat: wolf[seat] - god_cost * god[seat] for seat in targets}
        if (elected := state.sheriff_ballots.get(self.seat)) in scores:
            is_fresh = state.day == 1 and not any(
                development.reason.seat == elected or development.reason.why == Why.NEW_REPORT
                for development in state.conversation.list_developments_since_election()
            )
            scores[elected] -= FRESH_SHERIFF_PICK_BONUS if is_fresh else SHERIFF_PICK_BONUS
        plausible = [seat for seat in targets if wolf[seat] > MIN_PLAUSIBLE_PROBABILITY]
        if announced in plausible:
            scores[announced] += ANNOUNCED_VOTE_BONUS
        if len(plausible) > 1 and state.vote_calls and (weight := self.playbook.get_value("herding")):
            gains = estimate_vote_gains(self, targets)
            for seat in plausible:
                scores[seat] += weight * gains[seat]
        best = self.choose_best(scores)
        if announced in targets and best != announced:
            return best if find_cause(state.conversation.list_developments(self.seat), announced, best) else announced
        return best

    def choose_successor(self, targets: list[int]) -> int:
        """A seer's badge reports the last check: it goes to that seat if the seat is good."""
        checks, wolf = self.private.checks, self.belief.get_belief().wolf
        cleared = [seat for seat, is_wolf in checks.items() if seat in targets and not is_wolf]
        return cleared[-1] if cleared else self.choose_best({seat: -wolf[seat] for seat in targets})

    def choose_check(self, targets: list[int]) -> int:
        wolf, preferred_probability = self.belief.get_belief().wolf, self.playbook.get_value("check")
        return self.choose_best({seat: -abs(wolf[seat] - preferred_probability) for seat in targets})

    def choose_shot(self, targets: list[int]) -> int:
        return powers.choose_shot(self, targets)

    def choose_day_action(self, actions: Actions) -> Move | None:
        if "duel" in actions and (target := powers.choose_duel(self, list_targets(actions, "duel", self.seat))):
            return {"action": "duel", "target": target}
        return None

    def choose_night_action(self, actions: Actions) -> Move | None:
        if "witch_none" in actions:
            return powers.choose_potion(self, actions)
        if "protect" in actions:
            return {"action": "protect", "target": powers.choose_protection(self, actions["protect"]["targets"])}
        if "seer" not in actions:
            return None
        targets = list_targets(actions, "seer", self.seat)
        targets = [seat for seat in targets if seat not in self.private.checks] or targets
        planned = self.state.badge_plans.get(self.seat, 0) if self.state.sheriff == self.seat else 0
        return {"action": "seer", "target": planned if planned in targets else self.choose_check(targets)}

    def _is_hiding_as_seer(self) -> bool:
        if self.state.day > 1 or any(self.private.checks.values()):
            return False
        if not can_afford_a_miss(self.state, self.belief.get_belief()):
            return False
        return self.playbook.get_option("seer_reveal") == "with_wolf"

    def _is_likely_exile(self) -> bool:
        """Whether later speakers may settle on this seat, which would then have no speech left to claim in."""
        if self.state.day == 1:
            return False
        suspicion = self.belief.public.get_wolf_probabilities()
        rank = sum(suspicion[seat] > suspicion[self.seat] for seat in self.state.list_voters())
        return suspicion[self.seat] > MIN_EXILE_RISK_PROBABILITY and rank < self.playbook.get_value("suspected_god")

    def _should_reveal(self) -> bool:
        state, role = self.state, self.private.role
        if self.seat in state.claimed_roles or self.seat in state.proven_roles or self.is_cornered():
            return True
        if role == "seer":
            return self.seat not in state.alive or not self._is_hiding_as_seer()
        if role in state.board.god_roles and (state.list_claimants(role) or self.seat not in state.alive):
            return True
        if role in state.board.god_roles and self._is_likely_exile():
            return True
        layout = self.private.evidence.layout
        if layout.villager_count < len(layout.gods) and state.rules["win_condition"] == "side":
            return False  # Any claim would help the pack to find the few villagers.
        tactic = f"{role}_reveal"
        return not state.is_campaigning and tactic in TACTICS and state.day >= self.playbook.get_value(tactic)
