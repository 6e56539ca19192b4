"""Replays one recorded night. Only the order of its picks matters, and a missing entry means no action."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from league.errors import ServiceError
from werewolf.records.diagnostics import (
    ROLES_BY_ENTRY_TYPE,
    Disagreement,
    compare_is_wolf,
    explain_illegal_entry,
    format_seats,
)
from werewolf.records.schema import Entry, Night, sanitize_text
from werewolf.rules import Game
from werewolf.rules.pack import PACK_PHASE

_ACTIONS_BY_ENTRY_TYPE = {"check": "seer", "save": "witch_save", "poison": "witch_poison", "protect": "protect"}


def infer_wolf_order(entries: Sequence[Entry], wolves: list[int]) -> list[int]:
    """Return an order that is consistent with both rounds of picks. A wolf that timed out has no pick."""
    picks = [entry for entry in entries if entry["type"] == "pick"]
    rounds = [[pick["seat"] for pick in picks if pick["round"] == number] for number in (1, 2)]
    for order in permutations(wolves):
        if all([wolf for wolf in order if wolf in seats] == seats for seats in rounds):
            return list(order)
    return wolves


class NightReplay:
    def __init__(self, game: Game, night: Night) -> None:
        self._game = game
        self._night = night
        self._alive = game.alive
        self._picks: list[Entry] = []
        self._actions: dict[str, Entry] = {}
        self._turn_counts: Counter[int] = Counter()
        for entry in night["events"]:
            if entry["type"] == "pick":
                self._picks.append(entry)
            elif not self._actions.get(entry["type"], {}).get("target"):
                self._actions[entry["type"]] = entry
            elif entry["target"]:
                raise Disagreement(f"more than one {entry['type']} in a night")
        self._has_picks = bool(self._picks)
        self._kill = self._actions.pop("kill", {"type": "kill", "target": None})

    def play(self) -> None:
        game, start_index = self._game, len(self._game.events)
        if all(self._actions.get(potion, {}).get("target") for potion in ("save", "poison")):
            raise Disagreement("the witch may not use both the antidote and the poison in one night")
        while game.phase == "night":
            self._play_next_input()
        # An entry without a target has no effect, so it is accepted even if its role is dead or absent.
        if unplayed := [*self._picks, *(entry for entry in self._actions.values() if entry["target"])]:
            raise explain_illegal_entry(game, unplayed[0], self._alive)
        victim = next(event["target"] for _, event in game.events[start_index:] if event["kind"] == "wolf_target")
        if victim != (self._kill["target"] or 0):
            raise Disagreement(
                f"the picks choose {format_seats(victim)}, but the kill is {format_seats(self._kill['target'])}"
            )
        self._compare_deaths()

    def _play_next_input(self) -> None:
        game = self._game
        seat = next(iter(game.turns), None)
        if seat and game.turns[seat].phase != PACK_PHASE:
            self._play_role_turn(seat)
        elif game.windowed and game.pack_order and self._picks:
            pick = self._picks.pop(0)
            self._play_move(pick["seat"], "kill", pick)
        elif seat:
            self._play_wolf_turn(seat)
        else:
            game.resume()

    def _play_wolf_turn(self, seat: int) -> None:
        self._turn_counts[seat] += 1
        if self._kill["target"] and not self._has_picks:
            self._play_move(seat, "kill", self._kill)
        elif self._picks and (self._picks[0]["seat"], self._picks[0]["round"]) == (seat, self._turn_counts[seat]):
            self._play_move(seat, "kill", self._picks.pop(0))
        else:
            self._game.timeout(seat)

    def _play_role_turn(self, seat: int) -> None:
        game = self._game
        for entry_type, entry in self._actions.items():
            action = _ACTIONS_BY_ENTRY_TYPE[entry_type]
            offers_nobody = 0 in game.turns[seat].actions.get(action, {}).get("targets", ())
            if ROLES_BY_ENTRY_TYPE[entry_type] == game.roles[seat] and (entry["target"] or offers_nobody):
                self._play_move(seat, action, self._actions.pop(entry_type))
                if entry_type == "check":
                    compare_is_wolf(game, entry)
                return
        game.timeout(seat)

    def _play_move(self, seat: int, action: str, entry: Entry) -> None:
        text = sanitize_text(entry) if entry["type"] == "pick" else None
        try:
            self._game.move(seat, {"action": action, "target": entry["target"] or 0, "text": text})
        except ServiceError:
            raise explain_illegal_entry(self._game, entry, self._alive) from None

    def _compare_deaths(self) -> None:
        dead, recorded = sorted(self._game.night_deaths), self._night.get("deaths")
        if recorded is None and not self._game.over:
            raise Disagreement("the record announces no deaths, as if the game had ended, but it goes on")
        if recorded is not None and sorted(set(recorded)) != dead:
            raise Disagreement(
                f"the night's deaths are {format_seats(dead)}, but the record has {format_seats(recorded)}"
            )
