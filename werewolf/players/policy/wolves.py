"""A wolf's policy. It keeps a second belief, that of the good player it claims to be, and argues from that."""

import math
from random import Random

from werewolf.players.base import build_seer_claims, list_targets
from werewolf.players.belief.private_belief import PrivateBelief, SeatBelief, get_check_log_odds
from werewolf.players.features.extraction import extract_stance
from werewolf.players.policy import pack_night
from werewolf.players.policy.base import Policy
from werewolf.players.policy.endgame_values import estimate_outlook
from werewolf.players.policy.pack_night import PackDecision, PackNotes
from werewolf.players.policy.tactics import Playbook
from werewolf.players.policy.vote_lookahead import estimate_vote_gains
from werewolf.rules import Actions, Claim, Move
from werewolf.talk import NightPlan

STANCE_LOG_ODDS = 2.0  # How far the professed belief follows the stances that the seat has taken.
DISOWNED_SEER_LOG_ODDS = 4.0  # For a packmate's seer claim that this wolf sides against.
# These adjust a target's score, whose base is its professed wolf probability.
MAX_EXPOSURE_PENALTY = 0.4
AGREED_TARGET_BONUS = 10.0  # For a target that a packmate asked for last night.
ANNOUNCED_VOTE_BONUS = 0.35
PACKMATE_CALL_BONUS = 0.1
CONTRADICTION_PENALTY = 1.5  # For a seat that this one has cleared, or has spoken up for today.
MIN_SELL_OUT_PROBABILITY = 0.45  # A packmate that looks better than this is not voted for.

CANDIDACY_RATE = 0.15  # For a wolf with no seer claim to make.
MIN_SAFE_COVER_PROBABILITY = 0.6  # The probability that the real holder of the role is dead.
MIN_DOOMED_PROBABILITY = 0.9
CLEARED_PACKMATE_BONUS = 1.0
ACCUSED_PACKMATE_PENALTY = 3.0
FALSE_CHECK_TEMPERATURE = 0.4


class WolfPolicy(Policy):
    def __init__(self, belief: PrivateBelief, playbook: Playbook, rng: Random, notes: PackNotes) -> None:
        super().__init__(belief, playbook, rng)
        self._pack = self.private.pack or [self.seat]
        self._notes = notes
        self._professed_role = "villager"
        self._professed_checks: dict[int, bool] = {}
        self._new_suspect = 0
        self.pack_decision = PackDecision(0)  # The latest, with what is needed to put it into words.
        self._professed_belief: SeatBelief | None = None

    def choose_move(self, actions: Actions, out_of_turn: Actions) -> Move:
        """The professed role is whatever the table has heard this seat claim, so it survives a restart."""
        state = self.state
        role = state.claimed_roles[self.seat] if state.has_claimed_god(self.seat) else "villager"
        self._new_suspect = 0
        self._set_professed_role(role, state.checks[self.seat])
        return super().choose_move(actions, out_of_turn)

    def get_professed_belief(self) -> SeatBelief:
        if self._professed_belief is None:
            state = self.state
            accused, trusted = state.accused[self.seat], state.trusted[self.seat]
            log_odds = dict.fromkeys([*trusted, state.sheriff_ballots.get(self.seat, 0)], -STANCE_LOG_ODDS)
            log_odds |= {seat: STANCE_LOG_ODDS for seat, day in accused.items() if day >= trusted.get(seat, 0)}
            log_odds |= dict.fromkeys(self._list_disowned_seers(), DISOWNED_SEER_LOG_ODDS)
            posterior = self.belief.public.get_posterior()
            if self._new_suspect:
                log_odds[self._new_suspect] = STANCE_LOG_ODDS
                for seer in state.list_claimants("seer"):
                    if seer == self._new_suspect:
                        log_odds[seer] = 3 * STANCE_LOG_ODDS
            log_odds |= get_check_log_odds(state, self.seat, self._professed_checks)
            self._professed_belief = SeatBelief(posterior, self.seat, self._professed_role, log_odds)
        return self._professed_belief

    def clear_cached_beliefs(self) -> None:
        super().clear_cached_beliefs()
        self._professed_belief = None

    def commit_to_suspect(self, seat: int) -> None:
        self._new_suspect, self._professed_belief = seat, None

    def can_accuse(self, seat: int) -> bool:
        return seat not in self._pack or self.playbook.get_option("loyalty") != "never"

    def can_claim_villager(self) -> bool:
        return self.private.role != "wolf_king"  # It will claim hunter.

    def get_story(self) -> NightPlan:
        """Return the first night's plan. The first wolf to need one proposes it, and packmates' talk amends it."""
        proposed = pack_night.apply_proposals(self._notes.story or NightPlan(), self.private, night=1)
        if proposed.claimant is None:
            proposed = pack_night.apply_proposals(self._propose_story(), self.private, night=1)
        self._notes.story = proposed
        return proposed

    def should_run(self) -> bool:
        story = self.get_story()
        return self.seat in (story.claimant, story.sheriff) or (
            not story.sheriff and self.rng.random() < CANDIDACY_RATE
        )

    def choose_sheriff(self, targets: list[int]) -> int:
        if (requested := self.get_story().sheriff) and requested in targets:
            return requested
        packmates = [seat for seat in targets if seat in self._pack]
        others = [seat for seat in targets if seat not in self._pack]
        if packmates and others and not self.state.list_accusing_seers(self.seat):
            option = "real_seer" if self._list_disowned_seers() else self.playbook.get_option("sheriff_ballot")
            if option == "real_seer" and self.playbook.get_option("loyalty") == "never":
                option = "bloc"  # It could not follow that ballot with a vote against its packmate.
            targets = {"bloc": packmates, "real_seer": others}.get(option, targets)
        return super().choose_sheriff(targets)

    def choose_successor(self, targets: list[int]) -> int:
        wolf = self.get_professed_belief().wolf
        return self.choose_best({seat: 0.3 * (seat in self._pack) - wolf[seat] for seat in targets})

    def choose_check(self, targets: list[int]) -> int:
        return super().choose_check([seat for seat in targets if seat not in self._pack] or targets)

    def choose_shot(self, targets: list[int]) -> int:
        targets = [seat for seat in targets if seat not in self._pack]
        return self.choose_best(pack_night.score_victims(self, targets, "night")) if targets else 0

    def choose_night_action(self, actions: Actions) -> Move | None:
        if "kill" not in actions:
            return None
        self.get_story()
        self.pack_decision = pack_night.choose_victim(self, actions["kill"]["targets"])
        return {"action": "kill", "target": self.pack_decision.target}

    def choose_day_action(self, actions: Actions) -> Move | None:
        state = self.state
        if "self_destruct" not in actions or state.is_campaigning or self.seat not in state.alive:
            return None
        suspicion = self.belief.public.get_wolf_probabilities()[self.seat]
        if targets := [seat for seat in list_targets(actions, "self_destruct", self.seat) if seat not in self._pack]:
            return self._choose_self_destruct_with_target(targets)
        has_packmate = sum(seat in state.alive for seat in self._pack) > 1
        is_doomed = suspicion > MIN_DOOMED_PROBABILITY and list(state.vote_calls.values()).count(self.seat) >= 3
        if "targets" in actions["self_destruct"] or self.private.role != "wolf" or not (has_packmate and is_doomed):
            return None
        return {"action": "self_destruct"} if self.playbook.get_option("self_destruct") == "when_doomed" else None

    def list_role_claims(self) -> list[Claim]:
        state = self.state
        if self._professed_role == "seer" or (self._professed_role == "villager" and self._should_claim_seer()):
            self._set_professed_role("seer", state.checks[self.seat])
            if len(self._professed_checks) < state.day:
                self._set_professed_role("seer", self._professed_checks | self._choose_false_check())
            return build_seer_claims(self._professed_checks)
        role = self._professed_role if state.has_claimed_god(self.seat) else self._choose_cover()
        if role is None:
            return []
        self._set_professed_role(role, {})
        claims: list[Claim] = [{"kind": "role", "role": role}]
        # The pack knows who was rescued: a victim that was not dead at dawn.
        victims = self.private.victims
        rescued = [seat for night, seat in victims.items() if seat not in state.dawns.get(night, [seat])]
        if role == "witch" and rescued:
            claims.append({"kind": "saved", "target": state.saved.get(self.seat, rescued[0])})
        elif role == "guard" and len(rescued) > 1:
            claims.append({"kind": "protected", "target": rescued[-1]})
        return claims

    def choose_vote(self, targets: list[int]) -> int:
        state, playbook, wolf = self.state, self.playbook, self.get_professed_belief().wolf
        gains = estimate_vote_gains(self, targets)
        push, care = playbook.get_value("push"), playbook.get_value("care")
        plan = pack_night.apply_proposals(NightPlan(), self.private, state.day)
        verbs = ("votes",) if self.seat in state.spoken else ("calls", "votes")
        scores = {seat: wolf[seat] + push * gains[seat] for seat in targets}
        for seat in targets:
            if seat in (plan.push, plan.sell_out):
                scores[seat] += AGREED_TARGET_BONUS
            elif seat in self._pack:
                scores[seat] -= playbook.get_value("loyalty") + CONTRADICTION_PENALTY * (
                    wolf[seat] < MIN_SELL_OUT_PROBABILITY
                )
            if self._professed_checks.get(seat) is False or state.trusted[self.seat].get(seat) == state.day:
                scores[seat] -= CONTRADICTION_PENALTY
        for caller in self._pack:
            if (target := state.vote_calls.get(caller)) in scores:
                scores[target] += ANNOUNCED_VOTE_BONUS if caller == self.seat else PACKMATE_CALL_BONUS
        if care and self.private.pack:
            min_score = max(scores.values()) - 2 * MAX_EXPOSURE_PENALTY
            scores = {seat: score for seat, score in scores.items() if score >= min_score}
            for seat in scores:
                observations = [each for verb in verbs for each in extract_stance(state, verb, self.seat, seat)]
                exposure = self.belief.public.estimate_exposure(observations, self._pack)
                scores[seat] -= max(-MAX_EXPOSURE_PENALTY, min(care * exposure, MAX_EXPOSURE_PENALTY))
        return self.choose_best(scores)

    def _list_disowned_seers(self) -> list[int]:
        """Return the packmates whose seer claims this wolf opposes, in order to pass as a backer of the real seer."""
        state = self.state
        seers = state.list_claimants("seer")
        false_seers = [seat for seat in seers if seat in self._pack]
        if self._professed_role == "seer" or not 0 < len(false_seers) < len(seers):
            return []
        if any(seer not in self._pack for seer in state.list_accusing_seers(self.seat)):
            return []
        return false_seers if self.playbook.get_option("loyalty") == "deep_cover" else []

    def _set_professed_role(self, role: str, checks: dict[int, bool]) -> None:
        self._professed_role, self._professed_checks, self._professed_belief = role, dict(checks), None

    def _propose_story(self) -> NightPlan:
        board = self.state.board
        if "seer" not in board.counts or self.playbook.get_option("story") == "nobody":
            return NightPlan(claimant=0)
        kind = self.playbook.get_option("first_check")
        others = [seat for seat in board.seats if seat != self.seat]
        targets = [seat for seat in others if (seat in self._pack) == (kind == "clear_packmate")] or others
        return NightPlan(
            claimant=self.seat, story_target=self.rng.choice(targets), story_wolf=kind.startswith("accuse")
        )

    def _should_claim_seer(self) -> bool:
        """Whether this wolf claims seer now: by the plan, because it was checked, or in place of the planned wolf."""
        state, claimant = self.state, self.get_story().claimant
        if "seer" not in state.board.counts or state.day > 1 or self.seat not in state.alive or state.tied:
            return False
        if self.seat in state.claimed_roles or any(state.claimed_roles.get(seat) == "seer" for seat in self._pack):
            return False
        waiting = [
            seat for seat in (state.candidates if state.is_campaigning else state.alive) if seat not in state.spoken
        ]
        exposed = [seat for seat in self._pack if seat in waiting and state.list_accusing_seers(seat)]
        if claimant and exposed:  # A second wolf's claim would expose two.
            return self.seat in exposed
        if claimant == self.seat:
            return True
        if state.list_accusing_seers(self.seat):
            return self.playbook.get_option("rescue") == "self"
        if not claimant or state.is_campaigning:
            return False
        return claimant not in state.alive or bool(state.speech_counts[claimant])

    def _choose_false_check(self) -> dict[int, bool]:
        state, checks = self.state, self._professed_checks
        rivals = [seat for seat in state.list_claimants("seer") if seat != self.seat]
        targets = [seat for seat in self.private.list_other_seats() if seat not in checks and seat not in rivals]
        request = pack_night.find_requested_check(self.private, state.day)
        if request and request[0] not in checks and request[0] != self.seat:
            return dict([request])
        if state.day == 1:
            story = self.get_story()
            if rivals and self.playbook.get_option("first_check") == "accuse_rival":
                return {rivals[0]: True}
            is_usable = story.story_target in targets and not state.has_claimed_god(story.story_target)
            if story.story_target and is_usable and story.story_target != self.private.victims.get(1):
                return {story.story_target: story.story_wolf}
        if state.sheriff == self.seat and (planned := state.badge_plans.get(self.seat)) in targets:
            targets = [planned]
        # Each possible report scores its credibility, if this seat were the seer, plus its use to the pack.
        wolf, accusation_bonus = self.get_professed_belief().wolf, self.playbook.get_value("later_checks")
        scores = {}
        for seat in targets:
            is_packmate = seat in self._pack
            scores[seat, True] = math.log(wolf[seat] + 1e-6) + (
                -ACCUSED_PACKMATE_PENALTY if is_packmate else accusation_bonus
            )
            scores[seat, False] = math.log(max(1 - wolf[seat], 1e-6)) + CLEARED_PACKMATE_BONUS * is_packmate
        if not scores:
            return {}
        weights = [math.exp(score / FALSE_CHECK_TEMPERATURE) for score in scores.values()]
        return dict(self.rng.choices(list(scores), weights))

    def _choose_cover(self) -> str | None:
        """Return the role to claim in this speech, if any."""
        state = self.state
        if state.is_campaigning:
            return None
        if state.claimed_roles.get(self.seat) == "villager":
            return "villager"
        claimed_role, is_cornered = state.claimed_roles.get(self.seat), self.is_cornered()
        open_roles = [role for role in state.board.god_roles if role not in ("seer", *state.proven_roles.values())]
        if self.private.role == "wolf_king" and "hunter" in open_roles:  # noqa: SIM102
            if is_cornered or (
                not state.list_claimants("hunter") and state.day >= self.playbook.get_value("king_claim")
            ):
                return "hunter"
        open_roles = [role for role in open_roles if not state.list_claimants(role)]
        if open_roles and (is_cornered or state.day > 1) and self.seat in state.alive:
            belief = self.belief.get_belief()
            dead = [seat for seat in state.board.seats if seat not in state.alive]
            safety = {role: sum(map(belief.estimate_role(role).__getitem__, dead)) for role in open_roles}
            role = max(open_roles, key=lambda role: safety[role] + 0.1 * self.rng.random())
            if is_cornered and self.playbook.get_option("cover") == "god":
                return role
            if safety[role] > MIN_SAFE_COVER_PROBABILITY and self.playbook.get_option("early_cover") == "when_safe":
                return role
        blends_in = len(state.list_claimants("villager")) > 1 and self.rng.random() < 0.5
        return "villager" if "villager" in state.board.counts and (claimed_role or is_cornered or blends_in) else None

    def _choose_self_destruct_with_target(self, targets: list[int]) -> Move | None:
        """The white wolf king trades itself for a good seat if that beats today's likely exile."""
        state, belief = self.state, self.belief.get_belief()
        target = self.choose_best(pack_night.score_victims(self, targets, "night"))
        after_trade = estimate_outlook(state, belief, "night", dying_wolves=1).get_expected_value(belief, target)
        today = estimate_outlook(state, belief, "day")
        if self.is_cornered():
            is_worthwhile = after_trade < 1 - 1e-9  # The last wolf must not hand the village the game.
        else:
            margin = self.playbook.get_value("white_wolf_king")
            is_worthwhile = belief.god[target] > 0.7 and after_trade < today.current - margin + 1e-9
        return {"action": "self_destruct", "target": target} if is_worthwhile else None
