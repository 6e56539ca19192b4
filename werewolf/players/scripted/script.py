"""A player that follows a `Style`. It reads the public state and has no belief."""

from collections.abc import Callable
from random import Random

from werewolf.players.base import build_seer_claims, choose_legal_move, get_turn_actions, list_targets
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.features.private_state import PrivateState
from werewolf.players.scripted.styles import Style
from werewolf.rules import Actions, Claim, Move, View

FALSE_CHECK_KINDS = ("accuse", "clear_good", "clear_packmate")


class ScriptedPlayer:
    def __init__(self, evidence: PublicEvidence, style: Style, rng: Random) -> None:
        self._private = PrivateState(evidence)
        self._state = evidence.state
        self._style = style
        self._rng = rng
        self._bias = rng.random()  # Fixed for the game, so that a random preference stays the same.
        self._follows_table = rng.random() < style.follow_rate

    def act(self, view: View) -> Move:
        self._private.observe_view(view)
        seat, actions = self._private.seat, get_turn_actions(view)
        action = next(iter(actions))
        match action:
            case "speech":
                day_move = self._choose_day_action(view.get("out_of_turn") or {})
                return day_move or {"action": action, "text": "", "claims": self._list_claims()}
            case "sheriff_run":
                runs = "seer" in (self._choose_role_claim(), self._get_planned_lie())
                return {"action": action if runs or self._rng.random() < self._style.candidacy_rate else "sheriff_not"}
            case "sheriff_stay":
                stays = self._state.claimed_roles.get(seat) == "seer" or self._bias < 0.3
                return {"action": action if stays else "sheriff_quit"}
            case "direction":
                return {"action": action, "text": self._rng.choice(("left", "right"))}
            case "witch_save" | "witch_poison" | "witch_none":
                return self._choose_potion(actions)
            case "kill" | "seer" | "protect" | "sheriff_vote" | "pass_sheriff" | "hunter" | "vote":
                targets = list_targets(actions, action, seat)
                return {"action": action, "target": self._choose_target(action, targets) if targets else 0}
        return choose_legal_move(actions, self._rng)

    def _choose_target(self, action: str, targets: list[int]) -> int:
        private, rng = self._private, self._rng
        match action:
            case "kill":
                return self._choose_victim([seat for seat in targets if seat not in private.pack] or targets)
            case "seer":
                return rng.choice([seat for seat in targets if seat not in private.checks] or targets)
            case "protect":
                if not self._state.dawns and self._bias < 0.6:
                    return 0
                return seer if (seer := self._choose_seer()) in targets else rng.choice(targets)
            case "sheriff_vote" | "pass_sheriff":
                seer = self._choose_seer()
                friends = [seer] if seer in targets else [seat for seat in self._list_friends(seer) if seat in targets]
                return rng.choice(friends or targets)
            case "hunter":
                return self._choose_strike(targets, is_free=True)
        return self._choose_vote(targets)

    def _choose_vote(self, targets: list[int]) -> int:
        private, state, style, rng = self._private, self._state, self._style, self._rng
        if rng.random() < style.abstain_rate:
            return 0
        non_packmates = [seat for seat in targets if seat not in private.pack] or targets
        if rng.random() < style.random_vote_rate or (private.pack and style.wolf_vote == "random"):
            return rng.choice(non_packmates)
        if private.pack and style.wolf_vote == "bloc":
            default = non_packmates[state.day % len(non_packmates)]
            return next((seat for seat in state.list_claimants("seer") if seat in non_packmates), default)
        called = state.vote_calls.get(private.seat, 0)
        return called if called in targets and not self._follows_table else self._choose_suspect(targets)

    def _choose_day_action(self, actions: Actions) -> Move | None:
        private, state = self._private, self._state
        if not actions or state.is_campaigning or private.seat not in state.alive:
            return None
        if "duel" in actions and self._rng.random() < 0.6:
            target = self._choose_strike(list_targets(actions, "duel", private.seat))
            return {"action": "duel", "target": target} if target else None
        if "self_destruct" not in actions or list(state.vote_calls.values()).count(private.seat) < 2:
            return None
        if "targets" not in actions["self_destruct"]:
            return {"action": "self_destruct"} if self._bias < 0.15 else None
        targets = [seat for seat in list_targets(actions, "self_destruct", private.seat) if seat not in private.pack]
        return {"action": "self_destruct", "target": self._choose_kill(targets)} if targets else None

    def _choose_strike(self, targets: list[int], is_free: bool = False) -> int:
        """Return the target of a poison, a shot or a duel, or 0. With `is_free`, holding back saves nothing."""
        if self._private.pack:
            return self._choose_kill([seat for seat in targets if seat not in self._private.pack] or targets)
        if not targets or self._style.strikes == "never":
            return 0
        is_hasty = self._style.strikes == "hasty" or (is_free and self._bias < 0.5)
        return self._choose_suspect(targets) if is_hasty or self._list_exposed_seats(targets) else 0

    def _choose_potion(self, actions: Actions) -> Move:
        private = self._private
        is_urgent = private.night > 1 or private.victims.get(1) == private.seat
        if "witch_save" in actions and (is_urgent or self._bias < self._style.first_save_rate):
            return {"action": "witch_save"}
        targets = actions["witch_poison"]["targets"] if "witch_poison" in actions and private.night > 1 else []
        if target := self._choose_strike(targets):
            return {"action": "witch_poison", "target": target}
        return {"action": "witch_none"}

    def _choose_victim(self, targets: list[int]) -> int:
        picks = self._private.list_tonight_picks()
        if picks and picks[0]["target"] in self._state.alive:
            return picks[0]["target"]
        if self._private.night == 1 and self._bias < self._style.self_kill_rate:
            return self._private.seat
        return self._choose_kill(targets)

    def _choose_kill(self, targets: list[int]) -> int:
        state = self._state
        match self._style.kill:
            case "gods":
                preferred = [seat for seat in targets if state.claimed_roles.get(seat) == "seer"]
                preferred = preferred or [seat for seat in targets if state.has_claimed_god(seat)]
            case "plain":
                preferred = [seat for seat in targets if not state.has_claimed_god(seat)]
            case "accusers":
                preferred = [
                    seat for seat in targets if any(wolf in state.accused[seat] for wolf in self._private.pack)
                ]
            case _:
                preferred = []
        return self._rng.choice(preferred or targets)

    def _get_planned_lie(self) -> str | None:
        """Return the god that this seat means to impersonate, if it is a wolf."""
        private, gods, lie = self._private, self._state.board.god_roles, self._style.lie
        if not private.pack or lie == "none":
            return None
        other_god = gods[-1 - int(self._bias * 100) % max(len(gods) - 1, 1)]
        if lie.startswith("own_"):
            return "seer" if lie == "own_seer" and "seer" in gods else other_god
        # The wolves agree without talk on who tells which lie, by counting from the first one to pick.
        rank = (private.pack.index(private.seat) + (private.picks[0]["seat"] if private.picks else 0)) % len(
            private.pack
        )
        roles = {"seer_and_god": ["seer", other_god], "every_god": list(gods)}.get(lie, ["seer"])
        if rank >= len(roles) or roles[rank] not in gods:
            return None
        return None if any(seat in private.pack for seat in self._state.list_claimants(roles[rank])) else roles[rank]

    def _choose_role_claim(self) -> str | None:
        private, state, style = self._private, self._state, self._style
        if state.has_claimed_god(private.seat):
            return state.claimed_roles[private.seat]
        is_accused = private.seat in state.vote_calls.values() or bool(state.list_accusing_seers(private.seat))
        if private.role == "seer":
            is_ready = style.seer_reveal == "at_once" or state.day > 1 or any(private.checks.values())
            return "seer" if is_ready or is_accused or state.list_claimants("seer") else None
        lie = self._get_planned_lie()
        if lie == "seer":
            return lie if style.lie != "counter" or state.list_claimants("seer") else None
        if state.is_campaigning or not state.dawns:
            return None
        if lie:
            return lie
        if private.role in state.board.god_roles:
            is_due = {"accused": is_accused, "first_day": True, "second_day": is_accused or state.day > 1}
            if style.reveal != "never" and (is_due[style.reveal] or state.list_claimants(private.role)):
                return private.role
        elif private.pack and is_accused and style.cover == "god":
            open_roles = [role for role in state.board.god_roles if role != "seer" and not state.list_claimants(role)]
            if open_roles:
                return self._rng.choice(open_roles)
        elif style.claims_villager == "always" or (is_accused and style.claims_villager == "accused"):
            return state.board.villager_roles[0]
        return None

    def _list_claims(self) -> list[Claim]:
        private, state, talk = self._private, self._state, self._style.talk
        role = self._choose_role_claim()
        claims: list[Claim] = [{"kind": "role", "role": role}] if role else []
        checks = {}
        if role == "seer":
            checks = self._invent_checks() if private.pack else private.checks
            claims = build_seer_claims(checks)
            talk = "vote" if talk == "silent" and self._bias < 0.5 else talk
        elif role == "witch":
            if saved := private.saved or (private.pack and not state.dawns.get(1) and private.victims.get(1)):
                claims.append({"kind": "saved", "target": saved})
            if private.poisoned and private.poisoned not in state.alive:
                claims.append({"kind": "poisoned", "target": private.poisoned})
        elif role == "guard" and (protected := private.protections.get(state.day)):
            claims.append({"kind": "protected", "target": protected})
        seer = self._choose_seer()
        if talk in ("full", "side", "many") and seer not in (0, private.seat) and role != "seer":
            claims.append({"kind": "trust", "target": seer})
        targets = [seat for seat in state.tied or state.list_voters() if seat != private.seat]
        if state.is_campaigning or talk == "silent" or not targets:
            return claims
        accused = [seat for seat in targets if checks.get(seat)]
        target = accused[0] if accused else self._choose_suspect([s for s in targets if s not in checks] or targets)
        if talk in ("full", "suspect", "many"):
            claims.append({"kind": "suspect", "target": target})
        if talk == "many":
            claims += self._list_side_opinions([seat for seat in targets if seat not in (target, seer, *checks)])
        if talk != "suspect":
            claims.append({"kind": "vote", "target": target})
        return claims

    def _list_side_opinions(self, seats: list[int]) -> list[Claim]:
        if len(seats) < 2:
            return []
        suspect = self._choose_suspect(seats)
        trusted = self._rng.choice([seat for seat in seats if seat != suspect])
        return [{"kind": "suspect", "target": suspect}, {"kind": "trust", "target": trusted}]

    def _invent_checks(self) -> dict[int, bool]:
        private, state, kind = self._private, self._state, self._style.false_check
        checks = dict(state.checks[private.seat])
        unchecked = [seat for seat in private.list_other_seats() if seat not in checks]
        if len(checks) >= state.day or not unchecked:
            return checks
        if kind == "any" or (checks and self._bias < 0.6):
            kind = self._rng.choice(FALSE_CHECK_KINDS)
        targets = [seat for seat in unchecked if (seat in private.pack) == kind.endswith("packmate")]
        is_preferred = {seat: (state.claimed_roles.get(seat) == "seer") == (kind == "rival") for seat in targets}
        target = self._rng.choice([seat for seat in targets if is_preferred[seat]] or targets or unchecked)
        return checks | {target: not kind.startswith("clear")}

    def _choose_seer(self) -> int:
        """Return the seer claimant that this seat sides with, or 0."""
        private, state, style = self._private, self._state, self._style
        seers = state.list_claimants("seer")
        if private.seat in seers or private.role == "seer":
            return private.seat
        seers = [seat for seat in seers if not state.checks[seat].get(private.seat) and seat not in state.proven_roles]
        side = ("packmate", "real_seer")[self._bias < 0.5] if style.wolf_side == "split" else style.wolf_side
        if private.pack and side != "blend":
            seers = [seat for seat in seers if (seat in private.pack) == (side == "packmate")] or seers
        elif knifed := [seat for seat in seers if [seat] in state.dawns.values()]:
            seers = knifed
        if len(seers) < 2:
            return seers[0] if seers else 0
        rankings: dict[str, Callable[[int], float]] = {
            "first": lambda seat: -seers.index(seat),
            "last": seers.index,
            "sheriff": lambda seat: seat == state.sheriff or seat in state.badge_sources.values(),
            "crowd": lambda seat: sum(seat in trusted for trusted in state.trusted.values()),
            "benefactor": lambda seat: state.checks[seat].get(private.seat) is False,
            "accuser": lambda seat: any(state.checks[seat].values()),
            "gentle": lambda seat: not any(state.checks[seat].values()),
            "nearest": lambda seat: -abs(seat - private.seat),
        }
        get_rank = rankings.get(style.believes, lambda seat: 0)
        favourite = seers[int(self._bias * 1000) % len(seers)]
        return max(seers, key=lambda seat: (get_rank(seat), seat == favourite))

    def _list_friends(self, seer: int) -> list[int]:
        private, state = self._private, self._state
        checks = state.checks[seer] | private.checks if seer else {}
        friends = [seer, private.saved, *state.duel_survivors, *(seat for seat, wolf in checks.items() if not wolf)]
        return friends + (private.pack if self._style.wolf_side == "packmate" else [])

    def _list_exposed_seats(self, targets: list[int]) -> list[int]:
        """Return the targets that are wolves according to this seat's own knowledge or to the seer it believes."""
        private, state, seer = self._private, self._state, self._choose_seer()
        friends, is_god = self._list_friends(seer), private.role in state.board.god_roles
        return [
            seat
            for seat in targets
            if seat not in friends
            and (
                private.checks.get(seat)
                or (seer and state.are_opposed(seer, seat))
                or state.are_opposed(private.seat, seat)
                or (is_god and state.claimed_roles.get(seat) == private.role)
            )
        ]

    def _choose_suspect(self, targets: list[int]) -> int:
        private, state = self._private, self._state
        calls = [target for caller, target in state.vote_calls.items() if caller != private.seat and target in targets]
        if self._follows_table and calls and not state.has_claimed_god(private.seat):
            return max(calls, key=calls.count)
        if exposed := self._list_exposed_seats(targets):
            return exposed[int(self._bias * 10_000) % len(exposed)] if not calls else max(exposed, key=calls.count)
        seer = self._choose_seer()
        friends = self._list_friends(seer)
        targets = [seat for seat in targets if seat not in friends and not state.has_claimed_god(seat)] or targets
        rankings: dict[str, Callable[[int], float]] = {
            "crowd": calls.count,
            "dissenters": lambda seat: sum(
                poll.votes.get(seat, 0) not in (0, seer) if poll.name == "sheriff" else poll.votes.get(seat) == seer
                for poll in state.polls
            ),
            "lowest": lambda seat: -seat,
            "grudge": lambda seat: private.seat in state.accused[seat],
            "neighbour": lambda seat: -((seat - private.seat) % len(state.board.seats)),
            "quiet": lambda seat: -len(state.accused[seat]),
        }
        get_rank = rankings.get(self._style.fallback_vote, lambda seat: 0)
        return max(targets, key=lambda seat: get_rank(seat) + self._rng.random() / 2)
