"""Reads each seat's habits from a game's public events."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from werewolf.players.features.evidence import PUBLIC_EVENT_KINDS, PublicEvidence
from werewolf.players.features.public_state import Poll, PublicState, Rules
from werewolf.players.regulars.catalogue import Behaviour, Sample, get_role_group
from werewolf.players.regulars.phrases import extract_phrases
from werewolf.rules import Board, Event
from werewolf.rules.events import SpeechEvent


class HabitTracker:
    def __init__(self, state: PublicState) -> None:
        self.behaviours: defaultdict[int, Behaviour] = defaultdict(lambda: {"acts": {}})
        self._state = state
        self._substituted_seats: set[int] = set()

    def observe_event(self, event: Event) -> None:
        """Call it after the state has recorded `event`."""
        state = self._state
        if event["kind"] == "speech":
            if event.get("substitute"):
                self._substituted_seats.add(event["seat"])
            elif state.day == 1 and event["seat"] in state.alive and event.get("occasion") != "runoff":
                self._observe_speech(event)
        elif event["kind"] == "candidates":
            for seat in state.alive:
                self.behaviours[seat]["acts"]["stands"] = seat in state.candidates
        elif event["kind"] == "sheriff" and not state.dawns:
            for seat in state.candidates:
                self.behaviours[seat]["acts"]["withdraws"] = seat in state.withdrawn
        elif event["kind"] == "ballots" and sum(poll.name == event["poll"] for poll in state.polls) == 1:
            self._observe_first_poll(state.polls[-1])
        for seat in self._substituted_seats:
            self.behaviours.pop(seat, None)

    def _observe_speech(self, event: SpeechEvent) -> None:
        """A claim or a phrase counts if any speech of day one has it. The length is that of the latest speech."""
        state, seat = self._state, event["seat"]
        claims, role, behaviour = state.latest_claims[seat], state.claimed_roles.get(seat), self.behaviours[seat]
        accused_by_others = {target for other, targets in state.accused.items() if other != seat for target in targets}
        speech_acts = {
            "claims_seer": role == "seer",
            "claims_god": role != "seer" and state.has_claimed_god(seat),
            "claims_witch": role == "witch",
            "claims_hunter": role == "hunter",
            "claims_villager": role == "villager",
            "asks": bool(event.get("questions")),
            "accuses": bool(state.accused[seat]),
            "accuses_first": not accused_by_others.issuperset(state.accused[seat]),
            "calls_vote": bool(claims.vote),
            "defends": bool(claims.trusts),
        }
        if state.checks[seat]:
            speech_acts["reports_wolf"] = any(state.checks[seat].values())
        if state.accused[seat]:
            speech_acts["accuses_several"] = len(state.accused[seat]) > 1
        if state.sheriff not in (0, seat):
            speech_acts["accuses_sheriff"] = state.sheriff in state.accused[seat]
        acts = behaviour["acts"]
        for key, is_shown in speech_acts.items():
            acts[key] = acts.get(key, False) or is_shown
        if not event.get("hidden"):
            text = (event.get("text") or "").strip()
            acts["is_silent"] = not text and not event.get("claims")
            behaviour["speech_bytes"] = len(text.encode(errors="replace"))
            behaviour["phrases"] = sorted(extract_phrases(text).union(behaviour.get("phrases", ())))

    def _observe_first_poll(self, poll: Poll) -> None:
        for voter, target in poll.votes.items():
            acts = self.behaviours[voter]["acts"]
            acts["abstains" if poll.name == "exile" else "abstains_in_election"] = not target
            if poll.name != "exile":
                continue
            if voter in poll.vote_calls:
                acts["breaks_word"] = poll.vote_calls[voter] != target
            tally = Counter(
                choice for other, choice in poll.votes.items() if other != voter and choice not in (0, voter)
            )
            calls = Counter(choice for other, choice in poll.vote_calls.items() if voter not in (other, choice))
            if target and calls:
                acts["follows_calls"] = calls[target] == max(calls.values())
            if target and tally:
                acts["votes_with_table"] = tally[target] == max(tally.values())


def sample_seats(
    game_id: str, events: Sequence[Event], board: Board, rules: Rules, names: Mapping[str, str] | None
) -> dict[int, Sample]:
    """Return a sample for each seat that had an occasion for any habit. `events` must end with `game_over`."""
    game_over = events[-1]
    if game_over["kind"] != "game_over":
        raise ValueError(f"The last event is {game_over['kind']!r}; habits come only from a finished game.")
    evidence = PublicEvidence(board, rules, names)
    tracker = HabitTracker(evidence.state)
    for event in events:
        if event["kind"] in PUBLIC_EVENT_KINDS:
            evidence.add_event(event)
            tracker.observe_event(event)
        if evidence.state.day > 1 and any(poll.name == "exile" for poll in evidence.state.polls):
            break  # No habit depends on a later event.
    return {
        seat: {"game": game_id, "group": get_role_group(board, game_over["roles"][str(seat)]), **behaviour}
        for seat, behaviour in tracker.behaviours.items()
    }
