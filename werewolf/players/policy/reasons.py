"""The reasons for and against a seat, from the public state and the professed belief. No secret is an input."""

from collections.abc import Iterator

from werewolf.players.features.public_state import PublicState
from werewolf.talk import Reason, Why

MIN_WOLF_PROBABILITY = 0.6
MAX_GOOD_PROBABILITY = 0.25
DEFENCE_REASONS = frozenset(
    {Why.CHECKED_GOOD, Why.SAVED, Why.PROTECTED, Why.VOTED_WOLF, Why.UNCONTESTED, Why.GOT_BADGE, Why.SURVIVED_DUEL}
)
PROOF_REASONS = {"hunter": Why.PROVEN_HUNTER, "idiot": Why.PROVEN_IDIOT, "knight": Why.PROVEN_KNIGHT}


def select_reasons(reasons: Iterator[Reason], limit: int) -> list[Reason]:
    """Return the first `limit` reasons of distinct kinds. The last of `reasons` is used only if there is no other."""
    *evidence, fallback = reasons
    by_kind: dict[Why, Reason] = {}
    for reason in evidence:
        by_kind.setdefault(reason.why, reason)
    return list(by_kind.values())[:limit] or [fallback]


def iterate_reasons_against(state: PublicState, wolf: list[float], seat: int, speaker: int = 0) -> Iterator[Reason]:
    """Yield at least one reason, the strongest first. `wolf` holds the wolf probabilities by seat."""
    role = state.claimed_roles.get(seat, "")
    if state.has_claimed_god(seat) and seat != speaker and state.claimed_roles.get(speaker) == role:
        yield Reason(Why.RIVAL_CLAIM, seat, speaker)
    if seat in state.self_destructs:
        yield Reason(Why.SELF_DESTRUCTED, seat)
    if seat in state.inconsistent_seats:
        yield Reason(Why.CHANGED_STORY, seat)
    for seer in state.list_claimants("seer"):
        if state.checks[seer].get(seat) and wolf[seer] < 0.5:
            yield Reason(Why.CHECKED_WOLF, seat, seer)
    if seat in state.badge_denials and wolf[state.badge_denials[seat]] < 0.5:
        yield Reason(Why.CHECKED_WOLF, seat, state.badge_denials[seat])
    for target, is_wolf in state.checks[seat].items():
        if is_wolf and wolf[target] < MAX_GOOD_PROBABILITY and state.claimed_roles.get(target) != "seer":
            yield Reason(Why.FALSE_CHECK, seat, target)
    if state.has_claimed_god(seat):
        yield from (
            Reason(Why.RIVAL_CLAIM, seat, rival)
            for rival in state.list_claimants(role)
            if rival not in (seat, speaker) and wolf[rival] < wolf[seat]
        )
    if (target := state.shots.get(seat, 0)) and seat not in state.proven_roles:
        yield (
            Reason(Why.SHOT_GOOD, seat, target)
            if wolf[target] < MAX_GOOD_PROBABILITY
            else Reason(Why.AMBIGUOUS_SHOT, seat)
        )
    if seat in state.late_claimants:
        yield Reason(Why.LATE_CLAIM, seat)
    if role == "seer" and state.day > 2 and seat in state.alive:
        yield Reason(Why.STILL_ALIVE, seat)
    broken_calls = state.conversation.broken_calls
    if seat in broken_calls and speaker not in broken_calls:
        yield Reason(Why.BROKE_WORD, seat, broken_calls[seat].announced)
    if asker := state.conversation.dodges.get(seat):
        yield Reason(Why.DODGED_QUESTION, seat, asker)
    yield from _iterate_ballot_reasons(state, wolf, seat, speaker)
    for target, is_wolf in state.checks[seat].items():
        if not is_wolf and wolf[target] > MIN_WOLF_PROBABILITY:
            yield Reason(Why.CLEARED_SUSPECT, seat, target)
    yield from _iterate_stance_reasons(state, wolf, seat, speaker)
    for seer in state.list_claimants("seer"):
        if state.checks[seer].get(seat) is False and wolf[seer] > MIN_WOLF_PROBABILITY:
            yield Reason(Why.CLEARED_BY_FAKE, seat, seer)
    if state.is_uncommitted(seat) and not state.list_accusing_seers(seat):
        yield Reason(Why.QUIET, seat)
    if seat in state.withdrawn:
        yield Reason(Why.WITHDREW, seat)
    is_narrowed = sum(wolf[other] < MAX_GOOD_PROBABILITY for other in state.alive if other != speaker) >= 2
    yield Reason(Why.ELIMINATION if is_narrowed else Why.HUNCH, seat)


def _iterate_stance_reasons(state: PublicState, wolf: list[float], seat: int, speaker: int) -> Iterator[Reason]:
    """A stance that `speaker` has also taken, or that the claims of `seat` force on it, is not held against it."""
    for other in reversed(state.trusted[seat]):
        is_shared = other in state.trusted.get(speaker, ())
        if wolf[other] > MIN_WOLF_PROBABILITY and not is_shared and state.get_stance(seat, other) == "trust":
            yield Reason(Why.DEFENDED, seat, other)
    for other in reversed(state.accused[seat]):
        is_excused = other in state.accused.get(speaker, ()) or state.are_opposed(seat, other)
        if (
            wolf[other] < MAX_GOOD_PROBABILITY
            and not is_excused
            and (other != speaker or len(state.accused[seat]) == 1)
        ):
            yield Reason(Why.ATTACKED, seat, other)


def _iterate_ballot_reasons(state: PublicState, wolf: list[float], seat: int, speaker: int) -> Iterator[Reason]:
    """A ballot that `speaker` also cast is not held against `seat`."""
    for poll in reversed(state.polls):
        target = poll.votes.get(seat)
        if target is None or state.has_voted_for(speaker, target, poll.name):
            continue
        if not target:
            yield Reason(Why.ABSTAINED, seat)
        elif poll.name == "sheriff":
            if wolf[target] > MIN_WOLF_PROBABILITY:
                yield Reason(Why.BACKED_FOR_SHERIFF, seat, target)
        else:
            if wolf[target] < MAX_GOOD_PROBABILITY and not state.are_opposed(seat, target):
                yield Reason(Why.VOTED_AGAINST, seat, target)
            for other, choice in poll.votes.items():
                if choice == target and other != seat and wolf[target] < MIN_WOLF_PROBABILITY:
                    if state.accused[seat].get(other) == poll.day:
                        yield Reason(Why.ACCUSED_THEN_JOINED, seat, other)
                    elif wolf[other] > MIN_WOLF_PROBABILITY:
                        yield Reason(Why.VOTED_WITH, seat, other)


def iterate_defences(state: PublicState, wolf: list[float], seat: int) -> Iterator[Reason]:
    """Yield the facts that an accused `seat` can cite for itself, the strongest first."""
    yield from (reason for reason in iterate_reasons_for(state, wolf, seat) if reason.why in DEFENCE_REASONS)
    if seat not in state.conversation.broken_calls:
        for poll in reversed(state.polls):
            target = poll.votes.get(seat, 0)
            if poll.name == "exile" and poll.vote_calls.get(seat) == target:
                yield Reason(Why.KEPT_WORD, seat, target)
    seers = state.list_claimants("seer")
    if seers and seat not in seers and not state.list_accusing_seers(seat) and "seer" not in state.abandoned_roles:
        yield Reason(Why.NO_WOLF_CHECK, seat)


def iterate_reasons_for(state: PublicState, wolf: list[float], seat: int) -> Iterator[Reason]:
    """Yield at least one reason, the strongest first. `wolf` holds the wolf probabilities by seat."""
    role = state.claimed_roles.get(seat, "")
    if why := PROOF_REASONS.get(state.proven_roles.get(seat, "")):
        yield Reason(why, seat)
    if seat in state.duel_survivors:
        yield Reason(Why.SURVIVED_DUEL, seat, state.duel_survivors[seat])
    yield from (Reason(Why.TAKEN_BY_WOLF, seat, king) for king, taken in state.self_destructs.items() if taken == seat)
    if state.has_claimed_god(seat) and len(state.list_claimants(role)) == 1 and role not in state.abandoned_roles:
        yield Reason(Why.UNCONTESTED, seat)
    for seer in state.list_claimants("seer"):
        if state.checks[seer].get(seat) is False and wolf[seer] < 0.5:
            yield Reason(Why.CHECKED_GOOD, seat, seer)
    for witch, saved in state.saved.items():
        if saved == seat != witch and wolf[witch] < 0.5:
            yield Reason(Why.SAVED, seat, witch)
    for guard, protected in state.protected.items():
        if protected == seat != guard and wolf[guard] < 0.5 and state.dawns.get(state.day) == []:
            yield Reason(Why.PROTECTED, seat, guard)
    if seat in state.badge_sources and wolf[state.badge_sources[seat]] < MAX_GOOD_PROBABILITY:
        yield Reason(Why.GOT_BADGE, seat, state.badge_sources[seat])
    for target, is_wolf in state.checks[seat].items():
        if abs(wolf[target] - is_wolf) < MAX_GOOD_PROBABILITY:
            yield Reason(Why.CHECK_FITS, seat, target)
    for poll in reversed(state.polls):
        if poll.name == "exile" and (target := poll.votes.get(seat, 0)) and wolf[target] > MIN_WOLF_PROBABILITY:
            yield Reason(Why.VOTED_WOLF, seat, target)
    for other, accused in state.accused.items():
        if state.are_opposed(seat, other) and state.has_claimed_god(seat):
            continue
        if wolf[other] > MIN_WOLF_PROBABILITY and (seat in accused or state.checks[other].get(seat)):
            yield Reason(Why.ATTACKED_BY_WOLF, seat, other)
    if any(seat in dead for dead in state.dawns.values()):
        yield Reason(Why.DIED_AT_NIGHT, seat)
    yield Reason(Why.SOUNDS_HONEST, seat)
