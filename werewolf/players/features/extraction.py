"""The features that a public event shows. Each function reads the state as it was just before the event."""

from collections.abc import Iterator
from itertools import combinations

from werewolf.players.features.catalogue import CLAIMABLE_GODS
from werewolf.players.features.public_state import PublicState, SpeechClaims, parse_votes
from werewolf.rules import Event
from werewolf.rules.events import BallotsEvent

type Observation = tuple[str, int, int, float]  # The feature's key, the actor, the target or 0, and the strength.

REPEATED_STANCE_STRENGTH = 0.5  # For a stance that the same seat took on an earlier day.
MAX_STANCE_COUNT = 2  # More stances of one kind in a speech share the strength of this many.
RUNOFF_STRENGTH = 0.5
MAX_BLOC_SIZE = 4  # The voters of a larger bloc are not paired with each other.


def classify_target(state: PublicState, actor: int, target: int) -> str:
    """Return the context, a key of `contexts` in the catalogue, in which `actor` takes a stance on `target`."""
    if state.are_opposed(actor, target):
        return "opposed"
    if target not in state.alive:
        return "dead"
    if state.has_claimed_god(target):
        role = state.claimed_roles[target]
        prefix = "contested" if len(state.list_claimants(role)) > 1 else "lone"
        return f"{prefix}_seer" if role == "seer" else f"{prefix}_god"
    results = [checks[target] for checks in state.checks.values() if target in checks]
    return "unchecked" if not results else "checked_wolf" if any(results) else "checked_good"


def extract_stance(state: PublicState, verb: str, actor: int, target: int, strength: float = 1) -> list[Observation]:
    context = classify_target(state, actor, target)
    specific = (f"{verb}.{context}", actor, target, strength)
    # An opposed seat had no choice, so the general feature does not apply.
    return [specific] if context == "opposed" else [specific, (verb, actor, target, strength)]


def extract_claims(state: PublicState, seat: int, claims: SpeechClaims) -> Iterator[Observation]:
    """Yield the features of a speech's role claim and night reports."""
    role = state.infer_claimed_role(seat, claims)
    yield from _extract_role_claim(state, seat, role)
    if role == "seer" and state.claimed_roles.get(seat) != "seer" and not claims.checks:
        yield "claims_seer_without_check", seat, 0, 1
    role = role or state.claimed_roles.get(seat)
    if role == "seer":
        yield from _extract_checks(state, seat, claims)
    elif role == "witch":
        yield from _extract_potions(state, seat, claims)
    is_new_protection = claims.protected not in (0, seat, state.protected.get(seat))
    if role == "guard" and is_new_protection and state.dawns.get(state.day) == []:
        yield "reports_protection", seat, claims.protected, 1


def extract_opinions(state: PublicState, seat: int, claims: SpeechClaims) -> Iterator[Observation]:
    """Yield one stance for each target, so that saying the same thing in more ways adds no evidence."""
    suspects = [target for target in claims.suspects if target != claims.vote]
    calls = [claims.vote] if claims.vote else []
    role = claims.role or state.claimed_roles.get(seat)
    accusation_key = "seer_accuses" if role == "seer" else "god_accuses" if role in CLAIMABLE_GODS else None
    for verb, targets in (("calls", calls), ("suspects", suspects), ("trusts", claims.trusts)):
        history = (state.trusted if verb == "trusts" else state.accused)[seat]
        for target in targets:
            if target in claims.checks or (history.get(target) == state.day and (verb != "calls" or state.tied)):
                continue
            strength = (REPEATED_STANCE_STRENGTH if target in history else 1) * min(1, MAX_STANCE_COUNT / len(targets))
            if claims.role and claims.role == state.claimed_roles.get(target) and state.has_claimed_god(target):
                yield f"{verb}.opposed", seat, target, strength  # This speech makes the counterclaim.
                continue
            yield from extract_stance(state, verb, seat, target, strength)
            if state.day > 1 and not state.are_opposed(seat, target):
                yield f"{verb}_after_day_one", seat, target, min(1, MAX_STANCE_COUNT / len(targets))
            if verb != "trusts" and accusation_key and not state.are_opposed(seat, target):
                yield accusation_key, seat, target, strength
            if target not in history and (key := _classify_reaction(state, verb, seat, target)):
                yield key, seat, target, 1
    if claims.vote and seat not in state.vote_calls:
        callers = [caller for caller, target in state.vote_calls.items() if target == claims.vote]
        for caller in callers:
            yield "joins_a_case", seat, caller, 1 / len(callers)
        if not callers:
            yield "opens_a_case", seat, claims.vote, 1


def extract_side(state: PublicState, seat: int, side: int) -> Iterator[Observation]:
    """Yield the features of preferring the seer claimant `side` to its rivals."""
    yield "sides_with_seer", seat, side, 1
    rivals = [seer for seer in state.list_claimants("seer") if seer != side]
    yield from (("sides_against_seer", seat, rival, 1 / len(rivals)) for rival in rivals)


def _classify_reaction(state: PublicState, verb: str, seat: int, target: int) -> str | None:
    if state.checks[target].get(seat) is False:
        return "backs_benefactor" if verb == "trusts" else "spurns_benefactor"
    if verb == "trusts" or state.are_opposed(seat, target):
        return None
    return "turns_on" if target in state.trusted[seat] else "hits_back" if seat in state.accused[target] else None


def _extract_role_claim(state: PublicState, seat: int, role: str | None) -> Iterator[Observation]:
    previous_role, had_claimed_god = state.claimed_roles.get(seat), state.has_claimed_god(seat)
    is_new_claim = role is not None and role != previous_role
    if is_new_claim and had_claimed_god:
        yield "drops_claim", seat, 0, 1
    if is_new_claim and role == "wolf":
        yield "claims_wolf", seat, 0, 1
    if not is_new_claim or role is None or role not in state.board.god_roles:
        if not had_claimed_god:
            yield from _extract_missing_claims(state, seat)
        return
    if previous_role == "villager":
        yield "upgrades_claim", seat, 0, 1
    accusing_seers = state.list_accusing_seers(seat)
    for seer in accusing_seers:
        yield "answers_check_as_seer" if role == "seer" else "answers_check_as_god", seat, seer, 1
    rivals = state.list_claimants(role)
    if role == "seer" or role in CLAIMABLE_GODS:
        yield f"counterclaims_{role}" if rivals else f"claims_{role}", seat, 0, 1
    for rival in rivals:
        yield "contests", seat, rival, 1
    if role == "seer":
        if len(rivals) > 1:
            uncounted_seers = [*rivals, seat] if len(rivals) == 2 else [seat]
            yield from (("is_one_of_three_seers", seer, 0, 1) for seer in uncounted_seers)
        yield from (("reports_saving_seer", witch, seat, 1) for witch, saved in state.saved.items() if saved == seat)
        if state.day == 1:
            start = state.spoken.index(rivals[-1]) + 1 if rivals and rivals[-1] in state.spoken else 0
            key = "passes_before_counterclaim" if rivals else "passes_before_first_claim"
            yield from ((key, other, seat, 1) for other in state.spoken[start:] if other != seat)
        if state.speech_counts[seat] or state.day > 1:
            yield "claims_seer_late", seat, 0, 1
        elif state.candidates and seat not in state.candidates:
            yield "claims_seer_without_standing", seat, 0, 1
    elif not rivals and not accusing_seers:
        if seat in state.vote_calls.values():
            yield "claims_when_cornered", seat, 0, 1
        elif state.day > 1:
            yield "claims_god_late", seat, 0, 1


def _extract_missing_claims(state: PublicState, seat: int) -> Iterator[Observation]:
    """These apply alike to every seat that claims no god, whatever else it says."""
    if state.is_campaigning and seat in state.spoken:
        return
    if not state.speech_counts[seat] or (state.day == 2 and not state.tied):
        yield "passes_on_seer", seat, 0, 1
        if "seer" in state.claimed_roles.values():
            yield "lets_seer_claim_stand", seat, 0, 1
    if state.is_campaigning or state.tied:
        return
    claimed_roles = state.claimed_roles.values()
    for role in state.board.god_roles:
        if role in CLAIMABLE_GODS:
            if role in claimed_roles:
                yield f"lets_{role}_claim_stand", seat, 0, 1
            elif state.day > 1:
                yield f"passes_on_{role}", seat, 0, 1


def _extract_checks(state: PublicState, seat: int, claims: SpeechClaims) -> Iterator[Observation]:
    earlier_checks = state.checks[seat]
    for target, is_wolf in claims.checks.items():
        if target in earlier_checks:
            if earlier_checks[target] != is_wolf:
                yield "changes_check", seat, target, 1
            continue
        result = "wolf" if is_wolf else "good"
        yield f"checks_{result}", seat, target, 1
        if is_wolf and target in state.saved.values():
            yield "checks_saved_as_wolf", seat, target, 1
        if not earlier_checks and state.day == 1:
            if target == seat % len(state.board.seats) + 1:
                yield "checks_next_seat", seat, target, 1
            if any(target in checks for checks in state.checks.values()):
                yield "repeats_check", seat, target, 1
        if state.claimed_roles.get(target) == "seer":
            yield "checks_rival", seat, target, 1
        elif target not in state.alive:
            yield "checks_the_dead", seat, target, 1
        elif state.has_claimed_god(target):
            yield "checks_claimed_god", seat, target, 1
        elif not earlier_checks:
            yield f"opens_with_{result}", seat, target, 1
            if not state.speech_counts[target]:
                yield f"risks_{result}_check", seat, target, 1
    check_count = len(earlier_checks.keys() | claims.checks.keys())
    if check_count > max(state.day, len(earlier_checks)):
        yield "too_many_checks", seat, 0, 1
    elif check_count < state.day:
        yield "owes_a_check", seat, 0, 1


def _extract_potions(state: PublicState, seat: int, claims: SpeechClaims) -> Iterator[Observation]:
    dawns = state.dawns.values()
    if claims.saved and claims.saved != state.saved.get(seat):
        # With a guard, a victim that is both protected and saved can die.
        if seat in state.saved or (dawns and all(dawns) and "guard" not in state.board.counts):
            yield "impossible_potion", seat, 0, 1
        elif claims.saved != seat:
            yield "reports_save", seat, claims.saved, 1
            if state.claimed_roles.get(claims.saved) == "seer":
                yield "reports_saving_seer", seat, claims.saved, 1
            if claims.saved not in state.saved.values():
                seers = state.list_accusing_seers(claims.saved)
                yield from (("checks_saved_as_wolf", seer, claims.saved, 1) for seer in seers)
    if claims.poisoned and claims.poisoned != state.poisoned.get(seat) and dawns:
        if seat not in state.poisoned and any(claims.poisoned in dead for dead in dawns):
            yield "reports_poison", seat, claims.poisoned, 1
        else:
            yield "impossible_potion", seat, 0, 1


def measure_uncontested_seer(state: PublicState) -> tuple[int, float]:
    """Return the only seer claimant and the share of the seats that have spoken, or (0, 0).

    A seat that died without speaking had no chance to contest the claim, so then there is no evidence.
    """
    seers, unheard = state.list_claimants("seer"), [seat for seat, count in state.speech_counts.items() if not count]
    if len(seers) != 1 or any(seat not in state.alive for seat in unheard):
        return 0, 0
    return seers[0], 1 - len(unheard) / (len(state.board.seats) - 1)


def extract_event(state: PublicState, event: Event) -> Iterator[Observation]:
    """Yield the features of any public event except a speech."""
    if event["kind"] == "ballots":
        yield from (_extract_election if event["poll"] == "sheriff" else _extract_exile_ballots)(state, event)
    elif event["kind"] == "candidates":
        yield from (("stands", seat, 0, 1) for seat in event["seats"])
    elif event["kind"] == "withdrawn":
        yield from (("seer_withdraws", seat, 0, 1) for seat in state.list_claimants("seer") if seat in event["seats"])
    elif event["kind"] == "sheriff" and state.sheriff:
        yield from _extract_badge(state, event["seat"] or 0)
    elif event["kind"] == "dawn":
        yield from _extract_dawn(state, event["dead"])
    elif event["kind"] == "exile" and event["seat"]:
        yield "exiled", event["seat"], 0, 1
    elif event["kind"] == "shot" and event["target"]:
        if event["seat"] in state.exiled:
            yield "exiled", event["seat"], 0, -1
        yield "shoots", event["seat"], event["target"], 1
    elif event["kind"] == "self_destruct" and event.get("target"):
        yield "takes_along", event["seat"], event["target"], 1


def _extract_exile_ballots(state: PublicState, event: BallotsEvent) -> Iterator[Observation]:
    is_first_round = event["round"] == 1
    strength = 1 if is_first_round else RUNOFF_STRENGTH
    blocs: dict[int, list[int]] = {}
    for voter, target in parse_votes(event).items():
        if target in (0, voter):
            continue
        blocs.setdefault(target, []).append(voter)
        yield from extract_stance(state, "votes", voter, target, strength)
        if is_first_round and state.vote_calls.get(voter, target) != target:
            yield "breaks_word", voter, state.vote_calls[voter], 1
        if is_first_round and state.accused[voter].get(target) == state.day and not state.are_opposed(voter, target):
            yield "votes_as_announced", voter, target, 1
    largest_size = max(map(len, blocs.values()), default=0)
    for target, voters in blocs.items():
        is_majority = len(voters) == largest_size
        if is_majority or len(voters) == 1:
            key = "votes_with_majority" if is_majority else "votes_alone"
            yield from ((key, voter, target, strength) for voter in voters if not state.are_opposed(voter, target))
        if len(voters) <= MAX_BLOC_SIZE:
            key = "wins_vote_together" if is_majority else "loses_vote_together"
            yield from ((key, first, second, strength) for first, second in combinations(voters, 2))


def _extract_election(state: PublicState, event: BallotsEvent) -> Iterator[Observation]:
    strength = 1 if event["round"] == 1 else RUNOFF_STRENGTH
    seers = state.list_claimants("seer")
    for voter, target in parse_votes(event).items():
        if target in (0, voter):
            continue
        if target not in seers:
            key = "elects_non_seer"
        elif len(seers) == 1:
            key = "elects_lone_seer"
        elif any(seer != target for seer in state.list_accusing_seers(voter)):
            key = "elects_rival_of_accuser"
        else:
            key = "elects_benefactor" if state.checks[target].get(voter) is False else "elects"
        yield key, voter, target, strength


def _extract_badge(state: PublicState, successor: int) -> Iterator[Observation]:
    sheriff = state.sheriff
    if not successor:
        yield "tears_badge", sheriff, 0, 1
    else:
        yield (
            "seer_passes_badge" if state.claimed_roles.get(sheriff) == "seer" else "passes_badge",
            sheriff,
            successor,
            1,
        )
    if skipped := state.get_skipped_successor(successor):
        yield "badge_skips_plan", sheriff, skipped, 1


def _extract_dawn(state: PublicState, dead: list[int]) -> Iterator[Observation]:
    if len(dead) == 1:
        yield "dies_first_night" if state.day == 1 else "dies_alone", dead[0], 0, 1
    elif dead:
        yield "die_together", dead[0], dead[1], 1
        yield from (("dies_in_company", seat, 0, 1) for seat in dead)
        if state.day == 1:
            yield from (("dies_in_company_first_night", seat, 0, 1) for seat in dead)
    if len(dead) > 1 or (not dead and "guard" not in state.board.counts):
        yield from (("dead_before_potion", seat, 0, 1) for seat in state.board.seats if seat not in state.alive)
    if state.day == 1 or not dead:
        return
    for seat, role in state.claimed_roles.items():
        if seat in state.alive and seat not in dead and (role == "seer" or role in CLAIMABLE_GODS):
            yield f"{role}_survives", seat, 0, 1
    for victim in dead:
        suspects = [target for target, day in state.accused[victim].items() if day == state.day - 1]
        for target in suspects:
            if target in state.alive:
                yield "victim_had_accused", victim, target, 1 / (len(dead) * len(suspects))
