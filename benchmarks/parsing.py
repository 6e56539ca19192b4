"""Measures the parser: python -m benchmarks.parsing DIRECTORY.

DIRECTORY holds speeches that people gave and labelled. The parser has no fitted weights. Its rules were written
against two thirds of the games; the third whose id has a CRC-32 divisible by three is held out.
"""

import argparse
import json
import re
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.speech_cases import Record, load_cases, read_json_lines, score_cases
from werewolf.talk import read_claims

CASES_DIRECTORY = Path(__file__).parents[1] / "tests" / "werewolf" / "talk" / "cases"
ROLES = ("seer", "witch", "hunter", "guard", "villager")
GOOD_LABELS = {"seer", "witch", "hunter", "guard", "simple_villager"}


def is_held_out(game_id: str) -> bool:
    return zlib.crc32(game_id.encode()) % 3 == 0


def load_speeches(directory: Path, suffix: str = "", *, held_out: bool) -> tuple[list[Record], dict[str, Record]]:
    """The speeches of one split, and all games by id."""
    games = {game["id"]: game for game in read_json_lines(directory / f"games{suffix}.jsonl")}
    speeches = read_json_lines(directory / f"speech{suffix}.jsonl")
    return [speech for speech in speeches if is_held_out(speech["game"]) == held_out], games


def get_targets(claims: list[Any], kind: str, **fields: Any) -> set[int]:
    return {claim["target"] for claim in claims if claim["kind"] == kind and fields.items() <= claim.items()}


def compare_with_labels(speech: Record, claims: list[Any]) -> Iterator[tuple[str, set[Any], set[Any]]]:
    """For each measure: its name, the parsed values and the labelled values."""
    labels = speech["labels"]
    parsed_roles = {claim["role"] for claim in claims if claim["kind"] == "role"}
    labelled_roles = {role.removeprefix("simple_") for role in labels["self_present"]}
    for role in ROLES:
        yield role, parsed_roles & {role}, labelled_roles & {role}
    yield "vote", get_targets(claims, "vote"), set(labels["call_for_vote"])
    # The labels mix checks with opinions, so the two are scored together. A seat labelled both ways is excluded.
    identities = {int(seat): set(roles) for seat, roles in labels["identity_label"].items()}
    wolves = {seat for seat, roles in identities.items() if "werewolf" in roles}
    good = {seat for seat, roles in identities.items() if roles & GOOD_LABELS}
    ambiguous = wolves & good
    suspected = get_targets(claims, "suspect") | get_targets(claims, "check", wolf=True)
    trusted = get_targets(claims, "trust") | get_targets(claims, "check", wolf=False)
    yield "suspect", suspected - ambiguous, wolves - ambiguous
    yield "trust", trusted - ambiguous, good - ambiguous


def list_night_events(game: Record, speech_id: str) -> tuple[list[Record], list[Record]]:
    """The night events before a speech: all of them, and those of the latest night."""
    all_events: list[Record] = []
    latest_events: list[Record] = []
    for phase in game["phases"]:
        if phase["phase"] == "night":
            latest_events = phase["events"]
            all_events += latest_events
        elif any(event.get("id") == speech_id for event in phase["events"]):
            break
    return all_events, latest_events


def score_speeches(speeches: list[Record], games: dict[str, Record], field: str = "text") -> Record:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    is_check_recovered: dict[tuple[str, int], bool] = {}
    check_matches: Counter[bool] = Counter()
    action_matches: Counter[bool] = Counter()
    for speech in speeches:
        game = games[speech["game"]]
        claims: list[Any] = read_claims(speech[field] or "", speech["seat"], board=game.get("board", "standard-9"))
        for measure, parsed, labelled in compare_with_labels(speech, claims):
            counts[measure].update(both=len(parsed & labelled), parsed=len(parsed), labelled=len(labelled))
        all_events, latest_events = list_night_events(game, speech["id"])
        if speech["true_role"] == "seer" and "seer" in speech["labels"]["self_present"]:
            actual = {(event["target"], event["is_wolf"]) for event in all_events if event["type"] == "check"}
            parsed = {(claim["target"], claim["wolf"]) for claim in claims if claim["kind"] == "check"}
            check_matches.update(check in actual for check in parsed)
            for event in latest_events:
                if event["type"] == "check" and event["target"]:
                    key = (speech["game"], event["target"])
                    is_parsed = (event["target"], event["is_wolf"]) in parsed
                    is_check_recovered[key] = is_check_recovered.get(key, False) or is_parsed
        if speech["true_role"] in ("witch", "guard"):
            for kind, action in (("saved", "save"), ("poisoned", "poison"), ("protected", "protect")):
                targets = {event["target"] for event in all_events if event["type"] == action}
                action_matches.update(target in targets for target in get_targets(claims, kind))
    measured = {name: count for name, count in counts.items() if count["parsed"]}
    return {
        "speeches": len(speeches),
        "f1": {name: round(2 * n["both"] / (n["parsed"] + n["labelled"]), 3) for name, n in measured.items()},
        "precision": {name: round(n["both"] / n["parsed"], 3) for name, n in measured.items()},
        "labelled": {name: n["labelled"] for name, n in measured.items()},
        "true_checks_recovered": [sum(is_check_recovered.values()), len(is_check_recovered)],
        "parsed_checks_that_were_made": [check_matches[True], check_matches.total()],
        "parsed_night_actions_that_were_made": [action_matches[True], action_matches.total()],
    }


def simulate_dictation(speeches: list[Record]) -> list[Record]:
    """The speeches as speech-to-text gives them: no punctuation, and numerals for digits."""
    numerals = str.maketrans("123456789", "一二三四五六七八九")
    return [speech | {"text": re.sub(r"\W", "", speech["text"] or "").translate(numerals)} for speech in speeches]


def score_split(directory: Path, suffix: str, *, held_out: bool) -> Record:
    speeches, games = load_speeches(directory, suffix, held_out=held_out)
    return {
        "as_written": score_speeches(speeches, games),
        "without_punctuation": score_speeches(simulate_dictation(speeches), games),
        "translated_to_english": score_speeches(speeches, games, "text_en"),
    }


def measure_cpu_ms(texts: list[str]) -> float:
    """The mean CPU time of `read_claims`. `texts` must be distinct and outnumber the parser's cache."""
    start = time.process_time()
    for text in texts:
        read_claims(text, 1)
    return round(1000 * (time.process_time() - start) / len(texts), 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="holds speech.jsonl, games.jsonl and their -other-boards files")
    parser.add_argument("--development", action="store_true", help="score the development split, not the held-out one")
    arguments = parser.parse_args()
    directory, held_out = arguments.directory, not arguments.development
    report = {
        "standard_9": score_split(directory, "", held_out=held_out),
        "other_boards": score_split(directory, "-other-boards", held_out=held_out),
    }
    case_files = [path for path in sorted(CASES_DIRECTORY.glob("*.txt")) if (path.stem == "held-out") == held_out]
    report["model_labelled"] = {path.name: score_cases(load_cases(path)) for path in case_files}
    texts = [speech["text"] for speech in load_speeches(directory, held_out=False)[0]]
    joined = "".join(texts)
    long_texts = [joined[start : start + 2000] for start in range(0, 100_000, 2000)]
    report["cpu_ms"] = {"mean_speech": measure_cpu_ms(texts), "2000_characters": measure_cpu_ms(long_texts)}
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
