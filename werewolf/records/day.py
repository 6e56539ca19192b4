"""Replays one recorded day. Its actions must be in order; a speech is played whenever its speaker has the turn."""

from collections.abc import Mapping, Sequence
from typing import Any

from league.errors import ServiceError
from werewolf.records.diagnostics import Disagreement, compare_is_wolf, explain_illegal_entry, format_seats, is_shooter
from werewolf.records.schema import Day, Entry, sanitize_text
from werewolf.rules import Game

_OUT_OF_TURN_TYPES = ("self_destruct", "duel")  # Each is also the name of its action.


def infer_speaking_order(entries: Sequence[Entry], kind: str, seats: list[int]) -> list[int]:
    """Return `seats` in the order of their recorded speeches, followed by those that have none."""
    speakers = [entry["seat"] for entry in entries if entry["type"] == "speech" and entry["kind"] == kind]
    return [seat for seat in dict.fromkeys(speakers + seats) if seat in seats]


class DayReplay:
    def __init__(self, game: Game, day: Day) -> None:
        self._game = game
        self._day = day
        self._start_index = len(game.events)
        # Each entry is paired with its index in the day's `events`.
        entries: list[tuple[int, Entry]] = list(enumerate(day["events"]))
        self._speeches = [(index, entry) for index, entry in entries if entry["type"] == "speech"]
        self._actions = [(index, entry) for index, entry in entries if entry["type"] != "speech"]

    def play(self) -> None:
        game, day_number = self._game, self._game.day
        while game.day == day_number and not game.over:
            self._compare_outcomes()
            self._play_next_input()
        self._compare_outcomes()
        exiled, recorded = self._find_latest_event("exile").get("seat"), self._day.get("exiled")
        # Other programs may record a revealed idiot as exiled.
        if recorded not in (exiled, self._find_latest_event("idiot_revealed").get("seat", exiled)):
            raise Disagreement(f"the ballots exile {format_seats(exiled)}, but the record has {format_seats(recorded)}")
        for _, entry in self._actions:
            if not self._is_held_fire(entry):
                raise self._explain_illegal(entry)

    def _play_next_input(self) -> None:
        if not self._game.turns:
            self._game.resume()
            return
        match self._game.phase:
            case "day-sheriff-run":
                self._play_declarations("candidates", "sheriff_run")
            case "day-sheriff-quit":
                self._play_declarations("withdrawn", "sheriff_quit")
            case "day-sheriff-vote":
                self._play_ballot("sheriff_ballot", "sheriff_vote", "sheriff")
            case "day-vote":
                self._play_ballot("ballot", "vote", "exile")
            case "night-hunter" | "day-hunter":
                self._play_optional_turn("shoot", "hunter")
            case "sheriff-pass":
                self._play_optional_turn("badge", "pass_sheriff")
            case "day-direct":
                self._play_optional_turn("direction", "direction")
            case _:
                self._play_speech()

    def _peek_action(self, *entry_types: str) -> Entry | None:
        """Return the next action if its `type` is one of `entry_types`."""
        return self._actions[0][1] if self._actions and self._actions[0][1]["type"] in entry_types else None

    def _pop_action(self, entry_type: str) -> Entry | None:
        return self._actions.pop(0)[1] if self._peek_action(entry_type) else None

    def _find_latest_event(self, kind: str) -> Mapping[str, Any]:
        """Return today's latest event of `kind`, or an empty mapping."""
        events = reversed(self._game.events[self._start_index :])
        return next((event for _, event in events if event["kind"] == kind), {})

    def _explain_illegal(self, entry: Entry) -> Disagreement:
        return explain_illegal_entry(self._game, entry, self._game.alive)

    def _is_held_fire(self, entry: Entry) -> bool:
        """A dead shooter's `shoot` without a target has no effect, so it is accepted at any index."""
        if entry["type"] != "shoot" or entry["target"]:
            return False
        return is_shooter(self._game, entry["seat"]) and entry["seat"] in self._game.fates

    def _play_declarations(self, entry_type: str, action: str) -> None:
        declared = (self._pop_action(entry_type) or {"seats": []})["seats"]
        eligible = list(self._game.turns)
        if ineligible := [seat for seat in declared if seat not in eligible]:
            problem = "withdrew without having stood" if entry_type == "withdrawn" else "is not on the board"
            raise Disagreement(f"{format_seats(ineligible)} {problem}")
        for seat in eligible:
            if seat in declared:
                self._game.move(seat, {"action": action})
            else:
                self._game.timeout(seat)

    def _play_ballot(self, entry_type: str, action: str, poll: str) -> None:
        game = self._game
        round_number = 2 if self._find_latest_event("tie").get("poll") == poll else 1
        ballot_name = f"{entry_type} of round {round_number}"
        entry = self._pop_action(entry_type)
        if entry is None and any(later["type"] in (entry_type, *_OUT_OF_TURN_TYPES) for _, later in self._actions):
            raise self._explain_illegal(self._actions[0][1])
        if entry is None or entry["round"] != round_number:
            raise Disagreement(f"the rules call for a {ballot_name}, and the record has none here")
        votes, voters = entry["votes"], {str(seat): seat for seat in game.turns}
        for voter, target in votes.items():
            if target and voter not in voters:  # An abstention has no effect, so anyone's is accepted.
                reason = "is dead" if voter in map(str, game.fates) else "has no vote in it"
                raise Disagreement(f"seat {voter:.10} votes in the {ballot_name}, but {reason}")
        for voter, seat in voters.items():
            target = votes.get(voter) or 0
            try:
                game.move(seat, {"action": action, "target": target})
            except ServiceError:
                reason = "is dead" if target in game.fates else "is no candidate in it"
                raise Disagreement(
                    f"seat {seat} votes in the {ballot_name} for seat {target}, which {reason}"
                ) from None

    def _play_optional_turn(self, entry_type: str, action: str) -> None:
        """The turn times out unless the record's next action answers it."""
        game, entry = self._game, self._peek_action(entry_type)
        if entry is None or entry["seat"] not in game.turns:
            game.timeout(next(iter(game.turns)))
        elif entry_type == "shoot" and not is_shooter(game, entry["seat"]):
            raise self._explain_illegal(entry)
        elif entry_type == "direction":
            self._play_next_action({"action": action, "text": entry["direction"]})
        else:
            self._play_next_action({"action": action, "target": entry["target"] or 0})

    def _play_next_action(self, move: dict[str, object]) -> None:
        _, entry = self._actions.pop(0)
        try:
            self._game.move(entry["seat"], move)
        except ServiceError:
            raise self._explain_illegal(entry) from None

    def _play_speech(self) -> None:
        game = self._game
        (seat,) = game.turns
        kind = _get_speech_kind(game)
        if entry := self._find_due_interruption(kind):
            self._play_next_action({"action": entry["type"], "target": entry.get("target")})
            if entry["type"] == "duel":
                compare_is_wolf(game, entry)
            return
        for index, (_, speech) in enumerate(self._speeches):
            if speech["seat"] == seat and speech["kind"] == kind:
                del self._speeches[index]
                annotations = {name: speech.get(name) for name in ("claims", "questions", "answers")}
                try:
                    game.move(seat, {"action": "speech", "text": sanitize_text(speech), **annotations})
                except ServiceError as error:
                    raise Disagreement(f"seat {seat}'s speech: {error.detail}") from None
                return
        game.timeout(seat)

    def _find_due_interruption(self, speech_kind: str) -> Entry | None:
        """An out-of-turn action is due once the speeches recorded before it are played, or at its last opportunity."""
        game, entry = self._game, self._peek_action(*_OUT_OF_TURN_TYPES)
        if entry is None or entry["type"] not in game.get_out_of_turn_actions(entry["seat"]):
            return None
        if not self._speeches or self._speeches[0][0] > self._actions[0][0]:
            return entry
        is_before_debate = speech_kind == "last_words" and not self._find_latest_event("exile")
        return entry if len(game.speakers) == 1 and not is_before_debate else None

    def _compare_outcomes(self) -> None:
        """Consume the next entry if it states an outcome that the game has reached, and compare the two."""
        entry = self._peek_action("sheriff", "idiot_revealed")
        if entry and (event := self._find_latest_event(entry["type"])) and "previous" not in event:
            self._actions.pop(0)
            if entry["seat"] != event["seat"]:
                outcome = "is elected sheriff" if entry["type"] == "sheriff" else "is revealed as the idiot"
                raise Disagreement(
                    f"{format_seats(event['seat'])} {outcome}, but the record has {format_seats(entry['seat'])}"
                )


def _get_speech_kind(game: Game) -> str:
    """Return the record's `kind` for the open speech turn."""
    occasion = game.occasion
    return "sheriff_runoff" if occasion == "runoff" and game.phase == "day-sheriff-speech" else occasion
