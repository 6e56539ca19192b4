"""Loads and scores labelled speech cases. The text format is described in tests/werewolf/talk/cases/README.md."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from werewolf.talk import read_claims, read_questions

type Record = dict[str, Any]


@dataclass(frozen=True)
class Case:
    text: str
    required: list[Record]
    optional: list[Record] = field(default_factory=list)
    questions: list[Record] | None = None  # None for a claim case
    seat: int = 1
    board: str = "standard-9"
    names: dict[int, str] | None = None


def read_json_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def load_cases(path: Path) -> list[Case]:
    """The cases of a `.txt` file, or of a `.jsonl` file with the fields of `Case`."""
    if path.suffix == ".jsonl":
        return [Case(**{k: v for k, v in row.items() if k in Case.__match_args__}) for row in read_json_lines(path)]
    cases, settings = [], {}
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("%"):
            settings = _parse_settings(line)
        elif line and not line.startswith("#"):
            text, labels = line.split(" =>")
            labels, has_questions, questions = labels.partition("?")
            required, _, optional = labels.partition("|")
            required_claims = list(parse_claim_labels(required))
            cases.append(
                Case(
                    text,
                    required_claims,
                    [*parse_claim_labels(optional), *_list_implied_claims(required_claims)],
                    list(map(_parse_question_label, questions.split())) if has_questions else None,
                    **settings,
                )
            )
    return cases


def _parse_settings(line: str) -> Record:
    settings: Record = dict(item.split("=") for item in line[1:].split())
    if "names" in settings:
        settings["names"] = dict(enumerate(settings["names"].split(","), start=1))
    return settings | {"seat": int(settings.get("seat", 1))}


def parse_claim_labels(labels: str) -> Iterator[Record]:
    for label in labels.split():
        kind, _, seats = label.partition(":")
        if seats:
            yield from ({"kind": kind, "target": int(seat)} for seat in seats.split(","))
        elif label[0].isdigit():
            yield {"kind": "check", "target": int(label[:-1]), "wolf": label[-1] == "W"}
        else:
            yield {"kind": "role", "role": label}


def _list_implied_claims(claims: list[Record]) -> list[Record]:
    implied_kinds = {"vote": "suspect", "poisoned": "suspect", "saved": "trust", "protected": "trust"}
    return [claim | {"kind": implied_kinds[claim["kind"]]} for claim in claims if claim["kind"] in implied_kinds]


def _parse_question_label(label: str) -> Record:
    target, topic, *about = label.split(":")
    return {"target": int(target), "topic": topic} | ({"about": int(about[0])} if about else {})


def find_errors(case: Case) -> dict[str, list[Any]]:
    """The parser's errors on `case`, under the keys `missing`, `disallowed` and `questions`; empty if it passes."""
    claims = read_claims(case.text, case.seat, board=case.board, names=case.names)
    errors: dict[str, list[Any]] = {}
    if missing := [claim for claim in case.required if claim not in claims]:
        errors["missing"] = missing
    if disallowed := [claim for claim in claims if claim not in case.required + case.optional]:
        errors["disallowed"] = disallowed
    if case.questions is not None:
        questions = read_questions(case.text, case.seat, board=case.board, names=case.names)
        if len(questions) != len(case.questions) or any(question not in case.questions for question in questions):
            errors["questions"] = questions
    return errors


def score_cases(cases: list[Case]) -> dict[str, int]:
    claim_errors = [find_errors(case) for case in cases if case.questions is None]
    question_errors = [find_errors(case) for case in cases if case.questions is not None]
    return {
        "claim_cases": len(claim_errors),
        "claim_cases_passed": claim_errors.count({}),
        "claim_cases_with_disallowed_claim": sum("disallowed" in errors for errors in claim_errors),
        "question_cases": len(question_errors),
        "question_cases_passed": question_errors.count({}),
    }
