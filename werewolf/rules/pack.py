"""The wolves' joint kill: sequential rounds of picks or, in a windowed game, free picks until the window ends."""

from werewolf.rules.effects import Attack
from werewolf.rules.events import WolfPickEvent, create_audience
from werewolf.rules.moves import Reply
from werewolf.rules.payloads import Actions
from werewolf.rules.state import State, WolfActivity

PACK_PHASE = "night-wolves"
MAX_OUT_OF_TURN_PICKS = 20  # For each wolf in one window.
# A pick that answers a turn gives pack-mates a further turn only if it is among its wolf's first changes of target.
# Without this limit, two programs that disagree would prompt each other indefinitely.
MAX_PROMPTING_CHANGES = 2


def start_picks(state: State) -> None:
    state.pack_order = state.chance.draw_wolf_order(state.list_living_wolves())
    state.pack_audience = create_audience(state.pack_order)
    state.pack_round = 1
    state.picks.clear()
    actions = state.kill_actions = {"kill": {"targets": [0, *state.alive]}}
    if state.windowed:
        state.activity = dict.fromkeys(state.pack_order, WolfActivity())
        for wolf in state.pack_order:
            state.open_turn(wolf, PACK_PHASE, actions, _handle_window_turn)
    else:
        state.open_turn(state.pack_order[0], PACK_PHASE, actions, _handle_sequential_turn)


def settle_victim(state: State) -> None:
    """The most frequent pick wins; `max` breaks a tie in favour of the earliest."""
    targets = list(state.picks.values())
    state.victim = victim = max(targets, key=targets.count) if targets else 0
    state.night_effects += (Attack(victim),)
    state.pack_order = []
    observers = [
        seat
        for key, role in state.board.night_roles.items()
        for seat in state.seats_by_role[key]
        if seat not in state.fates and role.can_see_victim(state, seat)
    ]
    state.emit_private(
        state.pack_audience | create_audience(observers), {"day": state.day, "kind": "wolf_target", "target": victim}
    )


def get_window_actions(state: State, seat: int) -> Actions:
    """Return `kill` if `seat` may pick again now, without a turn."""
    if seat not in state.pack_order or not state.windowed or seat in state.turns:
        return {}
    return state.kill_actions if state.activity[seat].out_of_turn_count < MAX_OUT_OF_TURN_PICKS else {}


def handle_out_of_turn_pick(state: State, seat: int, reply: Reply) -> None:
    activity = state.activity[seat]
    state.activity[seat] = activity._replace(out_of_turn_count=activity.out_of_turn_count + 1)
    _record_window_pick(state, seat, reply)
    _prompt_pack_mates(state, seat, reply.target)


def _emit_pick(state: State, seat: int, reply: Reply, round_number: int) -> None:
    event: WolfPickEvent = {
        "day": state.day,
        "kind": "wolf_pick",
        "seat": seat,
        "target": reply.target,
        "text": reply.text,
        "round": round_number,
    }
    state.events.append((state.pack_audience, event))


def _handle_sequential_turn(state: State, seat: int, reply: Reply) -> None:
    order, picks = state.pack_order, state.picks
    if reply.action:
        picks[seat] = reply.target
        _emit_pick(state, seat, reply, state.pack_round)
    if seat != order[-1]:
        next_wolf = order[order.index(seat) + 1]
    elif state.pack_round == 2 or (len(set(picks.values())) <= 1 and (state.day > 1 or len(order) == 1)):
        return
    else:
        state.pack_round, next_wolf = 2, order[0]
        picks.clear()
    state.open_turn(next_wolf, PACK_PHASE, state.kill_actions, _handle_sequential_turn)


def _handle_window_turn(state: State, seat: int, reply: Reply) -> None:
    unseen_target = state.activity[seat].unseen_target
    state.activity[seat] = state.activity[seat]._replace(unseen_target=None)
    if not reply.action:
        return
    is_change = _record_window_pick(state, seat, reply)
    if is_change and state.activity[seat].change_count <= MAX_PROMPTING_CHANGES:
        _prompt_pack_mates(state, seat, reply.target)
    if unseen_target not in (None, reply.target):  # The reply may have been computed before that pick was visible.
        state.open_turn(seat, PACK_PHASE, state.kill_actions, _handle_window_turn)


def _record_window_pick(state: State, seat: int, reply: Reply) -> bool:
    """Return whether the pick changes the wolf's target. A repeated target keeps its position in `picks`."""
    is_change = state.picks.get(seat) != reply.target
    if is_change:
        state.picks.pop(seat, None)
        state.picks[seat] = reply.target
    activity = state.activity[seat]
    pick_count = activity.pick_count + 1
    state.activity[seat] = activity._replace(pick_count=pick_count, change_count=activity.change_count + is_change)
    _emit_pick(state, seat, reply, pick_count)
    return is_change


def _prompt_pack_mates(state: State, seat: int, target: int) -> None:
    """Give a further turn to each other wolf whose pick is not `target`."""
    for wolf in state.pack_order:
        if wolf == seat:
            continue
        if wolf in state.turns:
            state.activity[wolf] = state.activity[wolf]._replace(unseen_target=target)
        elif state.picks.get(wolf) != target:
            state.open_turn(wolf, PACK_PHASE, state.kill_actions, _handle_window_turn)
