"""The seer stands and reports; one wolf counterclaims; everyone else picks one of the two and votes with them."""

from collections.abc import Iterable
from random import Random

from werewolf.players.base import build_seer_claims, choose_legal_move, get_turn_actions, list_targets
from werewolf.players.scripted.textbook.notes import Notes
from werewolf.players.scripted.textbook.phrases import format_kill_proposal, format_speech
from werewolf.rules import DEFAULT_BOARD, Actions, Claim, Move, View, load_board
from werewolf.rules.events import TargetClaim

# Suspicion scores.
CERTAIN_SCORE = 100.0
CHECK_SCORE = 10.0
RIVAL_SCORE = 8.0
CALL_SCORE = 4.0  # The believed seer has called the vote on the seat.
MIN_STRIKE_SCORE = CALL_SCORE  # For the poison and the duel.
VICTIM_PRIORITIES = {"seer": 4, "witch": 3, "guard": 2.5, "knight": 2.5, "hunter": 2, "idiot": 2}
TARGETED_ACTIONS = ("kill", "seer", "protect", "hunter", "vote", "sheriff_vote", "pass_sheriff")


class Textbook:
    def __init__(self, seed: int, personality: str | None = None) -> None:
        self._rng = Random(seed)
        self._notes = Notes(DEFAULT_BOARD)
        self._tie_breaks: dict[int, float] = {}  # A random suspicion of each seat, below 1.
        self._false_checks: dict[int, bool] = {}
        self._seat = 0
        self._role = ""

    def act(self, view: View) -> Move:
        if not self._seat:
            self._seat, self._role = view["seat"] or 0, view["role"] or ""
            self._notes = Notes(load_board(view.get("board")), view.get("names"))
            self._tie_breaks = {seat: self._rng.random() for seat in self._notes.board.seats}
        for event in view["events"]:
            self._notes.record_event(event)
        actions = get_turn_actions(view)
        if "speech" in actions:
            if day_move := self._choose_day_action(view.get("out_of_turn") or {}):
                return day_move
            claims = self._list_claims(view)
            return {"action": "speech", "text": format_speech(claims, view["language"]), "claims": claims}
        if "witch_none" in actions:
            return self._choose_potion(actions, view["day"])
        if "sheriff_run" in actions:
            return {"action": "sheriff_run" if self._claims_seer() else "sheriff_not"}
        if "sheriff_stay" in actions:
            return {"action": "sheriff_stay"}
        if "direction" in actions:
            return {"action": "direction", "text": self._rng.choice(("left", "right"))}
        action = next(iter(actions))
        if action not in TARGETED_ACTIONS:
            return choose_legal_move(actions, self._rng)
        target = self._choose_target(action, list_targets(actions, action, self._seat))
        if action == "kill":
            return {"action": action, "target": target, "text": format_kill_proposal(target, view["language"])}
        return {"action": action, "target": target}

    def _choose_target(self, action: str, seats: list[int]) -> int:
        if not seats or (action == "protect" and not self._notes.claimed_roles):
            return 0  # The guard leaves the first night to the witch.
        if action == "kill":
            return self._choose_victim(seats)
        if action == "seer":
            unknown = [seat for seat in seats if seat not in self._notes.checks and seat not in self._notes.reports]
            return self._get_top_suspect(unknown or seats)
        if action in ("sheriff_vote", "pass_sheriff", "protect"):
            return min(seats, key=self._compute_suspicion().__getitem__)
        return self._get_top_suspect(seats)

    def _choose_potion(self, actions: Actions, night: int) -> Move:
        if "witch_save" in actions:
            return {"action": "witch_save"}
        if "witch_poison" in actions and night > 1 and (target := self._choose_strike(actions, "witch_poison")):
            return {"action": "witch_poison", "target": target}
        return {"action": "witch_none"}

    def _choose_strike(self, actions: Actions, action: str) -> int:
        target = self._get_top_suspect(actions[action]["targets"])
        return target if self._compute_suspicion()[target] >= MIN_STRIKE_SCORE else 0

    def _choose_day_action(self, actions: Actions) -> Move | None:
        """The knight duels a clear suspect. The white wolf king, once two votes are called on it, takes a victim."""
        if "duel" in actions and (target := self._choose_strike(actions, "duel")):
            return {"action": "duel", "target": target}
        targets = [
            seat for seat in actions.get("self_destruct", {}).get("targets", ()) if seat not in (0, *self._notes.pack)
        ]
        if targets and list(self._notes.vote_calls.values()).count(self._seat) >= 2:
            return {"action": "self_destruct", "target": self._choose_victim(targets)}
        return None

    def _choose_victim(self, seats: list[int]) -> int:
        notes = self._notes
        if notes.first_pick in seats and notes.first_pick not in notes.pack:
            return notes.first_pick
        cleared = {seat for seer, checks in notes.reports.items() if seer not in notes.pack for seat in checks}
        return max(
            [seat for seat in seats if seat not in notes.pack] or seats,
            key=lambda seat: (
                VICTIM_PRIORITIES.get(notes.claimed_roles.get(seat, ""), seat in cleared) + self._tie_breaks[seat]
            ),
        )

    def _get_false_seer(self) -> int:
        """Return the packmate that has claimed seer or, until one has, the one chosen by the sum of the seats."""
        pack = self._notes.pack
        return next((seer for seer in self._notes.reports if seer in pack), pack[sum(pack) % len(pack)])

    def _claims_seer(self) -> bool:
        if self._notes.pack and "seer" in self._notes.board.counts:
            return self._get_false_seer() == self._seat
        return self._role == "seer"

    def _get_believed_seer(self) -> int:
        """Return the seer claimant that this seat sides with, or 0."""
        if self._claims_seer():
            return self._seat
        claimants = [seer for seer in self._notes.reports if seer != self._seat]
        if self._notes.pack:
            return self._get_false_seer() if self._get_false_seer() in claimants else 0
        return max(
            (seer for seer in claimants if not self._is_caught_lying(seer)), key=self._get_credibility, default=0
        )

    def _is_caught_lying(self, seer: int) -> bool:
        notes = self._notes
        checks = notes.reports[seer]
        return (
            seer in notes.proven_wolves
            or seer in notes.proven_gods
            or any(checks.get(good) for good in (self._seat, *notes.proven_gods))
            or any(checks.get(wolf) is False for wolf in notes.proven_wolves)
        )

    def _get_credibility(self, seer: int) -> float:
        notes = self._notes
        was_attacked = seer == notes.saved or (notes.night_deaths.count(seer) and seer != notes.poisoned)
        has_cleared_this_seat = notes.reports[seer].get(self._seat) is False
        has_accused_saved_seat = notes.reports[seer].get(notes.saved, False)
        return 2 * was_attacked + 0.5 * has_cleared_this_seat - 2 * has_accused_saved_seat + self._tie_breaks[seer]

    def _compute_suspicion(self) -> dict[int, float]:
        """Return each seat's suspicion score. A wolf reasons from the false seer's reports, and spares the pack."""
        notes, seer = self._notes, self._get_believed_seer()
        suspicion = dict(self._tie_breaks)
        rivals = [claimant for claimant in notes.reports if claimant != seer]
        for rival in rivals:
            suspicion[rival] += RIVAL_SCORE
        for poll, voter, target in notes.ballots:
            if target and target in (rivals if poll == "sheriff" else [seer]):
                suspicion[voter] += 1
        for seat, role in notes.claimed_roles.items():
            if role == "wolf" or (role == self._role and role in notes.board.god_roles):
                suspicion[seat] += CHECK_SCORE
            elif role != "seer" and role in notes.board.god_roles and not notes.pack:
                suspicion[seat] -= CALL_SCORE
        if seer:
            suspicion[seer] -= CERTAIN_SCORE
            checks = (notes.checks or self._false_checks) if seer == self._seat else notes.reports[seer]
            for seat, wolf in checks.items():
                suspicion[seat] += CHECK_SCORE if wolf else -CHECK_SCORE
            if seer in notes.vote_calls:
                suspicion[notes.vote_calls[seer]] += CALL_SCORE
        if notes.saved:
            suspicion[notes.saved] -= CALL_SCORE
        for packmate in notes.pack:
            suspicion[packmate] -= CERTAIN_SCORE / 2
        return suspicion

    def _get_top_suspect(self, seats: Iterable[int]) -> int:
        return max(seats, key=self._compute_suspicion().__getitem__)

    def _list_claims(self, view: View) -> list[Claim]:
        others = [seat for seat in view["alive"] if seat not in (self._seat, self._notes.revealed_idiot)]
        claims = self._list_seer_claims(others, view["day"]) if self._claims_seer() else self._list_role_claims(view)
        seer = self._get_believed_seer()
        if seer and seer != self._seat:
            claims.append({"kind": "trust", "target": seer})
        if others and view["phase"] != "day-sheriff-speech":
            target = self._get_top_suspect(others)
            if all(claim.get("target") != target for claim in claims):
                claims.append({"kind": "suspect", "target": target})
            if view["phase"] == "day-speech":
                claims.append({"kind": "vote", "target": target})
        return claims

    def _list_seer_claims(self, others: list[int], night_count: int) -> list[Claim]:
        if self._notes.pack:
            self._invent_checks(others, night_count)
        return build_seer_claims(self._false_checks or self._notes.checks)

    def _invent_checks(self, others: list[int], night_count: int) -> None:
        notes = self._notes
        self._false_checks = self._false_checks or dict(
            notes.reports.get(self._seat, {})
        )  # A seat taken over keeps its story.
        unchecked = [seat for seat in others if seat not in self._false_checks and seat not in notes.reports]
        self._rng.shuffle(unchecked)
        while unchecked and len(self._false_checks) < night_count:
            seat = unchecked.pop()
            can_accuse = seat not in notes.pack and sum(self._false_checks.values()) < len(notes.pack) - 1
            self._false_checks[seat] = can_accuse and self._rng.random() < 0.5

    def _list_role_claims(self, view: View) -> list[Claim]:
        """A god claims its role when accused, dying or past day one. The others claim villager after day one."""
        notes = self._notes
        if self._role not in notes.board.god_roles:
            return [{"kind": "role", "role": notes.board.villager_roles[0]}] if view["day"] > 1 else []
        accused = self._seat in notes.vote_calls.values() or any(
            checks.get(self._seat) for checks in notes.reports.values()
        )
        if not (accused or view["day"] > 1 or view["phase"] == "last-words"):
            return []
        reports: list[TargetClaim] = [
            {"kind": "saved", "target": notes.saved},
            {"kind": "poisoned", "target": notes.poisoned},
            {"kind": "protected", "target": notes.protected},
        ]
        return [{"kind": "role", "role": self._role}, *(report for report in reports if report["target"])]
