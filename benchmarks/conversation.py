"""How built-in players converse: python -m benchmarks.conversation [--games 1000] [--json].

Games alternate between English and Chinese. A rate is printed as [value, low, high], with a 95% interval.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import Any

from benchmarks.intervals import estimate_mean, estimate_paired_difference
from werewolf.players import make_player
from werewolf.players.simulate import SimulationResult, simulate_game
from werewolf.rules import Move, View, load_board
from werewolf.talk import PERSONALITIES
from werewolf.talk.generation.templates import expand_templates, load_templates

type Samples = Iterator[tuple[str, bool]]

LANGUAGES = ("en", "zh")
NAMES = {
    "en": ["Owl", "Maple", "Big Tom", "Juniper", "Kit", "Rook", "Nadia", "Pepper", "Sam", "Ivy", "Otto", "Wren"],
    "zh": ["大熊", "小波", "阿狸", "橘子", "老周", "糖糖", "木头", "七七", "海风", "豆包", "石榴", "丸子"],
}
SEER_PHRASES = {
    "en": {"role": "I'm the seer.", "wolf": "I checked {}: wolf.", "good": "I checked {}: good.", "vote": "Vote {}."},
    "zh": {"role": "我是预言家。", "wolf": "我验了{}，查杀。", "good": "我验了{}，金水。", "vote": "今天出{}。"},
}


class TypingSeer:
    """The built-in seer's decisions, typed with no claims. It refers to seats by name or by number."""

    def __init__(self, seed: int, *, uses_names: bool) -> None:
        self._player, self._uses_names = make_player("builtin", seed), uses_names

    def act(self, view: View) -> Move:
        move = self._player.act(view)
        if move["action"] != "speech":
            return move
        language, sentences = view["language"], []
        claims: list[Any] = move["claims"]
        for claim in claims:
            key = ("wolf" if claim["wolf"] else "good") if claim["kind"] == "check" else claim["kind"]
            seat = claim.get("target", 1)
            label = NAMES[language][seat - 1] if self._uses_names else f"{seat}{'号' * (language == 'zh')}"
            sentences.append(SEER_PHRASES[language].get(key, "").format(label))
        return {"action": "speech", "text": " ".join(filter(None, sentences))}


def play_game(index: int, board_id: str, *, seer_uses_names: bool | None = None) -> SimulationResult:
    """Play the deal `index` among built-in players. Unless `seer_uses_names` is None, the seer is a `TypingSeer`."""
    seats, language = load_board(board_id).seats, LANGUAGES[index % 2]
    players = {seat: make_player("builtin", index * 100 + seat) for seat in seats}
    seer = Random(index).choice(seats)
    if seer_uses_names is not None:
        players[seer] = TypingSeer(index * 100 + seer, uses_names=seer_uses_names)
    names = dict(zip(seats, NAMES[language], strict=False))
    return simulate_game(players, board=board_id, language=language, seed=index, roles={seer: "seer"}, names=names)


@cache
def compile_reversal_pattern(kind: str, seat: int) -> re.Pattern[str]:
    """Return a pattern for every wording, in either language, that announces a reversal about `seat`."""
    sources = {
        load_templates(language, personality).get(f"reversal_{kind}", "")
        for language in LANGUAGES
        for personality in (None, *PERSONALITIES)
    }
    lines = [line for source in sources for line in expand_templates(source, omit_optional=False, label_seats=False)]
    return re.compile("|".join(re.escape(each.text).replace(r"\{a\}", f"{seat}号?") for line in lines for each in line))


def iterate_samples(result: SimulationResult, board_id: str) -> Samples:
    events: Sequence[Any] = result["events"]
    good_seats = {int(seat) for seat, role in result["roles"].items() if role not in load_board(board_id).wolf_roles}
    yield "village_wins", result["winner"] == "village"
    yield "games_with_a_fallback", bool(result["fallbacks"])
    stated_votes: dict[int, int] = {}
    for index, event in enumerate(events):
        later_speeches = [each for each in events[index + 1 :] if each["kind"] == "speech"]
        if event["kind"] == "dawn":
            stated_votes = {}
        elif event["kind"] == "speech":
            yield "speeches_that_ask", bool(event["questions"])
            yield from _sample_questions(event, later_speeches)
            stated_votes.update((event["seat"], each["target"]) for each in event["claims"] if each["kind"] == "vote")
        elif event["kind"] == "ballots":
            votes = {int(seat): target for seat, target in event["votes"].items() if int(seat) in good_seats}
            if event["poll"] == "exile":
                yield from _sample_ballots(votes, stated_votes, later_speeches)
                stated_votes = {}
            elif not any(each.get("poll") == "sheriff" for each in events[index + 1 :]):
                yield from _sample_election(votes, later_speeches)


def _sample_questions(speech: Any, later_speeches: list[Any]) -> Samples:
    for question in speech["questions"]:
        replies = [
            each for each in later_speeches if (each["seat"], each["day"]) == (question["target"], speech["day"])
        ]
        if replies:
            is_marked = {"seat": speech["seat"], "topic": question["topic"]} in replies[0]["answers"]
            yield "questions_answered_that_day", is_marked and str(speech["seat"]) in replies[0]["text"]


def _sample_ballots(votes: dict[int, int], stated_votes: dict[int, int], later_speeches: list[Any]) -> Samples:
    for seat in votes.keys() & stated_votes.keys():
        yield "stated_votes_cast", votes[seat] == stated_votes[seat]
        speech = next((each for each in later_speeches if each["seat"] == seat), None)
        if speech and votes[seat] != stated_votes[seat]:
            pattern = compile_reversal_pattern("vote", stated_votes[seat])
            yield "changed_votes_explained", bool(pattern.search(speech["text"]))


def _sample_election(votes: dict[int, int], later_speeches: list[Any]) -> Samples:
    for seat, elected in votes.items():
        speeches = [each for each in later_speeches if each["seat"] == seat]
        attacks = ({"kind": "suspect", "target": elected}, {"kind": "vote", "target": elected})
        index = next((index for index, each in enumerate(speeches) if any(c in attacks for c in each["claims"])), None)
        yield "sheriff_picks_attacked", index is not None
        if index is not None:
            pattern = compile_reversal_pattern("sheriff", elected)
            yield "attacks_on_sheriff_pick_explained", any(pattern.search(s["text"]) for s in speeches[: index + 1])


def measure_conversation(game_count: int, board_id: str) -> dict[str, Any]:
    samples = defaultdict(list)
    for index in range(game_count):
        for name, value in iterate_samples(play_game(index, board_id), board_id):
            samples[name].append(value)
    return {name: {"samples": len(values), "rate": estimate_mean(values)} for name, values in sorted(samples.items())}


def measure_names(game_count: int, board_id: str) -> dict[str, Any]:
    """The village's wins on paired deals."""
    by_name, by_number = (
        [play_game(index, board_id, seer_uses_names=uses_names)["winner"] == "village" for index in range(game_count)]
        for uses_names in (True, False)
    )
    return {
        "seer_wins_with_names": estimate_mean(by_name),
        "seer_wins_with_numbers": estimate_mean(by_number),
        "gain_from_names": estimate_paired_difference(by_name, by_number),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seer-games", type=int, default=200, help="Deals for each of the two seer scripts.")
    parser.add_argument("--board", default="standard-9")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    arguments = parser.parse_args()
    report = measure_conversation(arguments.games, arguments.board)
    report |= measure_names(arguments.seer_games, arguments.board)
    print(json.dumps(report) if arguments.json else "\n".join(f"{name} {value}" for name, value in report.items()))


if __name__ == "__main__":
    main()
