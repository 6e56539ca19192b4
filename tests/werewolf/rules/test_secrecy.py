"""Two games that differ only in what a viewer cannot know must produce identical bytes for that viewer.

The two games have different deals, and different night actions with the same deaths. They are played in lockstep.
"""

from collections import Counter
from random import Random
from typing import NamedTuple

import pytest

from league.errors import ServiceError
from league.json_codec import encode_json
from tests.werewolf.rules.tables import BOARDS, apply_input, draw_options
from werewolf.players import make_player
from werewolf.rules import Game, SeededChance, Viewer, deal

ILLEGAL_MOVES = [
    {"action": action, "target": 13}
    for action in ("witch_save", "hunter", "seer", "protect", "duel", "self_destruct", "kill")
]


class NightPlan(NamedTuple):
    victim: int
    protected: int = 0
    potion: str = "witch_none"
    poisoned: int | None = None


class ObservedGame:
    """A game, and each distinct output that one viewer has received, pauses and errors included."""

    def __init__(self, board, options, roles, seed, seat, windowed):
        self.game = Game(options, roles, SeededChance(seed), paced=True, board=board, windowed=windowed)
        self.seat, self.viewer = seat, Viewer(self.game, seat)
        self.frames, self.last_state = [], None
        self.last_protected = 0
        self.used_potions = set()
        self.record_frame()

    def record_frame(self):
        view = self.viewer.view()
        events = view.pop("events")
        # In a paced game a pause may end before its turns do; its end is then not shown to viewers.
        state = encode_json([view, self.game.get_summary(self.seat), self.game.windowed and self.game.pause])
        if events or state != self.last_state:
            with pytest.raises(ServiceError) as error:
                self.game.move(self.seat, ILLEGAL_MOVES[len(self.frames) % len(ILLEGAL_MOVES)])
            self.frames.append((state, encode_json(events), error.value.args))
        self.last_state = state

    def apply_input(self, seat, move=None):
        apply_input(self.game, seat, move)
        if not self.game.over:
            self.record_frame()

    def list_plans(self, dead_candidates):
        """Return the legal plans whose victim, protected seat and poisoned seat are among `dead_candidates`."""
        game, targets = self.game, [0, *dead_candidates]
        protectable = [0]
        if game.list_living("guard"):
            protectable += [seat for seat in dead_candidates if seat != self.last_protected]
        base_plans = [NightPlan(victim, protected) for victim in targets for protected in protectable]
        plans = list(base_plans)
        for witch in game.list_living("witch"):
            rule = game.options.witch_self_save
            can_save_self = rule == "always" or (rule == "first_night" and game.day == 1)
            for plan in base_plans:
                if "witch_poison" not in self.used_potions:
                    plans += [NightPlan(*plan[:2], "witch_poison", seat) for seat in dead_candidates if seat != witch]
                if "witch_save" not in self.used_potions and plan.victim and (plan.victim != witch or can_save_self):
                    plans.append(plan._replace(potion="witch_save"))
        return plans

    def get_visible_part(self, plan):
        """Return all that the viewer is entitled to learn about `plan`."""
        game = self.game
        rescue_count = (plan.potion == "witch_save") + (plan.protected == plan.victim)
        is_knifed = not rescue_count or (rescue_count == 2 and game.options.protected_and_saved_dies)
        dead = {is_knifed and plan.victim, plan.poisoned} - {0, None}
        role = game.roles[self.seat] if self.seat in game.alive else None
        sees_victim = self.seat in game.list_living_wolves() or (
            role == "witch" and "witch_save" not in self.used_potions
        )
        return (
            dead,
            sees_victim and plan.victim,
            role == "witch" and (plan.potion, plan.poisoned),
            role == "guard" and plan.protected,
            role in ("hunter", "wolf_king") and plan.poisoned == self.seat,
        )

    def play_night(self, plan, own_check, rng):
        game, day = self.game, self.game.day
        while game.phase == "night" and game.day == day:
            # A window is resumed once its turns are answered; a paced game's `hunt` pause is resumed first.
            if not game.turns or (not game.windowed and game.pause and game.pause[1] == "hunt"):
                self.apply_input(0)
                continue
            # The viewer's own input comes first, so that its position among the viewer's frames is fixed.
            seats = list(game.turns)
            is_in_pack = self.seat in game.list_living_wolves()
            seat = self.seat if self.seat in seats else min(seats) if is_in_pack else rng.choice(seats)
            self.apply_input(seat, self.choose_night_move(seat, plan, own_check, rng))
        self.last_protected = plan.protected
        self.used_potions.add(plan.potion)

    def choose_night_move(self, seat, plan, own_check, rng):
        actions = self.game.turns[seat].actions
        if "seer" in actions:
            target = own_check if seat == self.seat else rng.choice([None, *actions["seer"]["targets"]])
            return target and {"action": "seer", "target": target}
        if "protect" in actions:
            return {"action": "protect", "target": plan.protected}
        if "kill" not in actions:
            return {"action": plan.potion, "target": plan.poisoned}
        if self.seat in self.game.list_living_wolves():
            return {"action": "kill", "target": plan.victim}
        if plan.victim or rng.random() < 0.5:
            return {"action": "kill", "target": plan.victim, "text": str(rng.random())}
        return None


def draw_indistinguishable_deal(game, viewer, rng):
    """A wolf knows the pack's seats, but not which of the others has which wolf role."""
    roles = dict(game.roles)
    others = [seat for seat in roles if seat != viewer and rng.random() < 0.6]
    groups = [others]
    if viewer in game.pack:
        groups = [[seat for seat in others if (seat in game.pack) == is_wolf] for is_wolf in (True, False)]
    for seats in groups:
        roles |= dict(zip(seats, rng.sample([roles[seat] for seat in seats], len(seats)), strict=True))
    return roles


def play_paired_night(first, second, rng):
    alive = first.game.alive
    seats = rng.sample(alive, min(3, len(alive)))
    first_plans, second_plans, matches = first.list_plans(seats), second.list_plans(seats), []
    while not matches:
        potion = rng.choice(("witch_none", "witch_none", "witch_save", "witch_poison"))
        plan = rng.choice([plan for plan in first_plans if plan.potion == potion] or first_plans)
        visible_part = first.get_visible_part(plan)
        matches = [other for other in second_plans if second.get_visible_part(other) == visible_part]
    same_side = [seat for seat in alive if (seat in first.game.pack) == (seat in second.game.pack)]
    own_check = rng.choice([seat for seat in same_side if seat != first.seat] or [None])
    first.play_night(plan, own_check, rng)
    second.play_night(rng.choice(matches), own_check, rng)


def choose_common_interruption(first, second, player):
    """Return an out-of-turn move with the same public result in both games, if there is one."""
    for seat in first.alive:
        actions = first.get_out_of_turn_actions(seat)
        if actions and actions == second.get_out_of_turn_actions(seat):
            move = player.act({"turn": {"actions": actions}})
            if move["action"] != "duel" or (move["target"] in first.pack) == (move["target"] in second.pack):
                return {seat: move}
    return None


def play_paired_day_step(first, second, player, rng):
    """Send the same public choices to both games, in different orders, with defaults sent or timed out at random."""
    moves = rng.random() < 0.06 and choose_common_interruption(first.game, second.game, player)
    if not moves:
        # Voting out a seat that is the idiot in one game only would be a legitimate public difference.
        idiots = {*first.game.list_living("idiot")} ^ {*second.game.list_living("idiot")}
        moves = {}
        for seat, turn in first.game.turns.items():
            is_same_offer = turn.actions == second.game.turns[seat].actions
            move = player.act({"turn": {"actions": turn.actions}}) if is_same_offer else None
            moves[seat] = None if move and move["action"] == "vote" and move["target"] in idiots else move
    is_paused = first.game.pause
    for observed in (first, second):
        for seat in sorted(moves, key=lambda seat: (seat != first.seat, rng.random())):
            move = moves[seat]
            is_default = move and (move.get("target") == 0 or move.get("text") == "")
            if not is_default or rng.random() < 0.5:
                observed.apply_input(seat, move)
            elif seat == first.seat or not (is_paused and observed.game.windowed):
                observed.apply_input(seat, None)
        if is_paused:
            observed.apply_input(0)


@pytest.mark.parametrize("windowed", [False, True], ids=["paced", "windowed"])
@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.id)
def test_secret_state_does_not_change_the_bytes_that_a_viewer_receives(board, windowed):
    second_day_counts = Counter()
    viewer_roles = [None, *board.counts]
    for seed in range(10 * len(viewer_roles)):
        rng, player, options = Random(seed), make_player("random", seed), draw_options(seed)
        roles, viewer_role = deal(rng, board), viewer_roles[seed % len(viewer_roles)]
        seat = next((seat for seat, role in roles.items() if role == viewer_role), 0)
        first = ObservedGame(board, options, roles, seed, seat, windowed)
        other_roles = draw_indistinguishable_deal(first.game, seat, rng)
        second = ObservedGame(board, options, other_roles, seed, seat, windowed)
        while not first.game.over and not second.game.over:
            assert first.frames == second.frames, seed
            if first.game.phase == "night":
                play_paired_night(first, second, rng)
            else:
                play_paired_day_step(first, second, player, rng)
        second_day_counts[viewer_role] += first.game.day >= 2
    assert min(second_day_counts.values()) >= 2
