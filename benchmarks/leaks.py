"""Scores the check of a model's speeches on model-labelled cases that are not in its training corpus.

python -m benchmarks.leaks [SPEECH_FILE...]   the files add the held-out speeches of people
"""

import json
import sys
import time
import tomllib
from pathlib import Path

from werewolf.llm.leaks.classifier import THRESHOLD, is_leak, load_weights, score_clauses
from werewolf.llm.leaks.examples import load_human_speeches

CASES_PATH = Path(__file__).with_name("leak_cases.toml")
SPEAKER_SEAT = 1


def main() -> None:
    cases = tomllib.loads(CASES_PATH.read_text("utf-8"))
    is_leak("Load the lexicon and the weights.", SPEAKER_SEAT)
    started_at = time.process_time()
    counts = {
        label: {"cases": len(texts), "rejected": sum(is_leak(text, SPEAKER_SEAT) for text in texts)}
        for label, texts in cases.items()
    }
    cpu_ms = 1000 * (time.process_time() - started_at) / sum(map(len, cases.values()))
    if speech_files := list(map(Path, sys.argv[1:])):
        scores = [
            score_clauses(each.clauses, load_weights()) for each in load_human_speeches(speech_files, held_out=True)
        ]
        counts["people"] = {"cases": len(scores), "rejected": sum(score > THRESHOLD for score in scores)}
    print(json.dumps({**counts, "cpu_ms_per_speech": round(cpu_ms, 2)}))


if __name__ == "__main__":
    main()
