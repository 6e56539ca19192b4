"""Measures the habits of people in recorded games, in the terms of a scripted `Style`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from werewolf.players.features.evidence import PUBLIC_EVENT_KINDS, PublicEvidence
from werewolf.players.features.public_state import PublicState
from werewolf.players.scripted.people import HabitRates
from werewolf.rules import Game


def measure_habit_rates(games: Iterable[Game]) -> HabitRates:
    """Games without speech text are skipped."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        if any(event["kind"] == "speech" and event["text"] for _, event in game.events):
            for habit, value in _iterate_habits(game):
                counts[habit][str(value).lower()] += 1
    return {
        habit: {value: round(count / values.total(), 3) for value, count in sorted(values.items())}
        for habit, values in sorted(counts.items())
    }


def _iterate_habits(game: Game) -> Iterator[tuple[str, str | bool]]:
    evidence = PublicEvidence(game.board, game.options.to_dict())
    state, first_victim, has_saved = evidence.state, 0, False
    for _, event in game.events:
        if event["day"] > 1:
            break
        if event["kind"] in PUBLIC_EVENT_KINDS:
            evidence.add_event(event)
        elif event["kind"] == "wolf_target":
            first_victim = event["target"]
        elif event["kind"] == "potion":
            has_saved = event["action"] == "witch_save"
    if "witch" in game.board.counts:
        yield "self_kill_rate", first_victim in game.pack
        yield "first_save_rate", has_saved
    yield from _iterate_first_day_habits(game, state)


def _iterate_first_day_habits(game: Game, state: PublicState) -> Iterator[tuple[str, str | bool]]:
    for seat, role in game.roles.items():
        if not state.speech_counts[seat] or seat in game.pack:
            continue
        has_claimed = state.claimed_roles.get(seat) == role
        if role == "villager":
            yield "claims_villager", "always" if has_claimed else "accused"
        elif role == "seer":
            yield "seer_reveal", "at_once" if has_claimed else "with_wolf"
        else:
            yield "reveal", "first_day" if has_claimed else "accused"
    false_seers = [seat for seat in state.list_claimants("seer") if seat in game.pack]
    has_other_lie = any(state.has_claimed_god(seat) for seat in game.pack if seat not in false_seers)
    yield "lie", "none" if not false_seers else "seer_and_god" if has_other_lie else "seer"
    for seat in false_seers:
        for target, is_wolf in list(state.checks[seat].items())[:1]:
            if target in game.pack:
                yield "false_check", "accuse_packmate" if is_wolf else "clear_packmate"
            else:
                yield (
                    "false_check",
                    "clear_good" if not is_wolf else "rival" if game.roles[target] == "seer" else "accuse",
                )
    for poll in state.polls[:1]:
        for voter, target in poll.votes.items():
            yield "abstain_rate", not target
            if false_seers and voter in game.pack and voter not in false_seers:
                yield "wolf_side", "real_seer" if target in game.pack else "packmate"
