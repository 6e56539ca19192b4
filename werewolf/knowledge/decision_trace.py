"""Traces a finished game: each choice, its seat's belief at that time, the advice and the coach's judgement.

Each seat has a `Coach` that receives only that seat's events, so its trace holds no information that it lacked.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from werewolf.knowledge.events import get_final_roles
from werewolf.knowledge.report_types import Decision, DecisionTrace, MoveSummary
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin import ModelParameters
from werewolf.players.coaching.coach import Coach
from werewolf.players.deaths import list_dead_seats
from werewolf.players.features.evidence import PublicEvidence
from werewolf.rules import Actions, Board, Event, Move
from werewolf.rules import Game as Match
from werewolf.talk import read_claims

_FORCED_ACTIONS = {"hunter": {"targets": [0]}}
_TRACED_CLAIM_KINDS = ("role", "check", "vote")
_POTION_ACTIONS = ("witch_save", "witch_poison")


class Choice(NamedTuple):
    event_index: int  # The number of events that preceded the choice.
    seat: int
    turn: int  # 0 for a move made out of turn.
    day: int
    phase: str
    actions: Actions
    out_of_turn: Actions
    move: Move | None  # None for a turn that timed out.
    is_substitute: bool = False


def create_choice(match: Match, seat: int, move: Move | None) -> Choice | None:
    """Call it before `move` is played. Return None for a wolf's change of pick without a turn."""
    turn, is_day = match.turns.get(seat), bool(match.speakers)
    if turn is None and not is_day:
        return None
    if move and turn and move["action"] == "witch_save":  # The move may omit `target`.
        move = {**move, "target": match.victim}
    elif move and move["action"] == "speech" and move.get("claims") is None:
        move = {**move, "claims": read_claims(move.get("text") or "", seat, board=match.board)}
    # The alternative to interrupting is to wait and speak.
    turn_id, phase, actions = (turn.id, turn.phase, turn.actions) if turn else (0, match.phase, {"speech": {}})
    out_of_turn = match.get_out_of_turn_actions(seat) if is_day else {}
    return Choice(len(match.events), seat, turn_id, match.day, phase, actions, out_of_turn, move)


def _round_percentages(odds: Mapping[int, float]) -> list[int]:
    """Round to whole percentages, capped at 99 unless the probability is 1."""
    return [min(round(100 * odds[seat]), 100 if odds[seat] > 0.99999 else 99) for seat in odds]


def _summarize_move(move: Move, choice: Choice) -> MoveSummary:
    """Keep the fields that the action defines, and of a speech's claims those in `_TRACED_CLAIM_KINDS`."""
    action = move["action"]
    has_target = action == "witch_save" or "targets" in (choice.actions | choice.out_of_turn).get(action, {})
    summary: MoveSummary = {"action": action, "target": (has_target and move.get("target")) or 0}
    all_claims = (action == "speech" and move.get("claims")) or ()
    if claims := [claim for claim in all_claims if claim["kind"] in _TRACED_CLAIM_KINDS]:
        summary["claims"] = claims
    return summary


def _trace_decision(choice: Choice, coach: Coach, is_wolf: bool) -> Decision:
    advice = coach.get_advice(choice.actions, choice.out_of_turn)
    judgement = coach.judge_move(choice.actions, choice.move, advice.move)
    decision: Decision = {
        "at": choice.event_index,
        "seat": choice.seat,
        "turn": choice.turn,
        "day": choice.day,
        "phase": choice.phase,
        "move": _summarize_move(choice.move, choice) if choice.move else None,
        # A wolf knows the pack, so its belief is about the seer.
        "odds": _round_percentages(coach.get_role_probabilities("seer") if is_wolf else coach.get_wolf_probabilities()),
        "advice": _summarize_move(advice.move, choice),
        "reasons": [[reason.why.value, reason.seat, reason.other] for reason in advice.reasons[:3]],
        "lessons": advice.lessons[:2],
        "change": round(100 * judgement.change, 1),
        "merit": round(100 * judgement.merit, 1),
    }
    if decision["change"] < 0:
        decision["finding"] = [*judgement.finding]
    if choice.is_substitute:
        decision["substitute"] = True
    return decision


def _mark_unused_potions(decisions: Sequence[Decision], dead_seats: set[int]) -> None:
    turns = [
        decision for decision in decisions if decision["phase"] == "night-witch" and decision["seat"] in dead_seats
    ]
    for seat, last_turn in {decision["seat"]: decision for decision in turns}.items():
        used = {turn["move"]["action"] for turn in turns if turn["move"] and turn["seat"] == seat}
        has_passed = not last_turn["move"] or last_turn["move"]["action"] not in _POTION_ACTIONS
        if has_passed and (unused := [action for action in _POTION_ACTIONS if action not in used]):
            last_turn["unused_potions"] = unused


def trace_decisions(
    events: Sequence[tuple[int, Event]],
    choices: Sequence[Choice],
    parameters: ModelParameters,
    rules: Mapping[str, bool | str],
    board: Board,
) -> DecisionTrace:
    """Return the decisions in order, and a spectator's wolf probabilities after each event that changed them."""
    roles = get_final_roles([event for _audience, event in events])
    evidence = PublicEvidence(board, rules)
    public = PublicBelief(evidence, parameters.get_weights(evidence.state.rules))
    observers = {viewer: Coach(parameters, public) for viewer in (0, *board.seats)}
    spectator = observers[0]
    choices_by_index = defaultdict(list)
    for choice in choices:
        if choice.actions != _FORCED_ACTIONS and "direction" not in choice.actions:
            choices_by_index[choice.event_index].append(choice)
    decisions: list[Decision] = []
    suspicion = [(0, _round_percentages(spectator.get_wolf_probabilities()))]
    for event_index, (audience, event) in enumerate(events):
        decisions += [
            _trace_decision(choice, observers[choice.seat], roles[choice.seat] in board.wolf_roles)
            for choice in choices_by_index[event_index]
        ]
        if event["kind"] == "game_over":
            break
        for viewer, observer in observers.items():
            if audience >> viewer & 1:
                observer.observe_event(event)
        if audience & 1 and (odds := _round_percentages(spectator.get_wolf_probabilities())) != suspicion[-1][1]:
            suspicion.append((event_index, odds))
    _mark_unused_potions(decisions, {seat for _audience, event in events for seat in list_dead_seats(event)})
    return {"decisions": decisions, "suspicion": suspicion}
