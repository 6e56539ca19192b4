"""Ready-made answers that a person can send with one tap."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from werewolf.rules import Question, load_board
from werewolf.talk.generation.templates import load_file
from werewolf.talk.intent import BoardLike, Claim


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    claims: list[Claim]  # what `read_claims` returns for `text`


def suggest_answers(
    question: Question,
    asker: int,
    language: str,
    *,
    board: BoardLike = "standard-9",
    alive: Iterable[int] | None = None,
) -> list[Suggestion]:
    """Answers to `question` from the seat `asker`. They do not depend on the answerer's role, so they leak nothing.

    `alive` limits the seats offered for a vote or a check; the default is every seat of `board`.
    """
    board = load_board(board)
    words = load_file(language, "words")
    seats = [seat for seat in (board.seats if alive is None else alive) if seat != question["target"]]
    about = question.get("about", 0)

    def build_suggestion(key: str, *claims: Claim, seat: int = about, role: str = "") -> Suggestion:
        text = words["answers"][key].format(a=words["seat"].format(asker), b=words["seat"].format(seat), role=role)
        return Suggestion(text, list(claims))

    match question["topic"]:
        case "role":
            names = {role: name for role, name in words["roles"].items() if role in board.counts}
            roles = [
                build_suggestion("role", {"kind": "role", "role": role}, role=name) for role, name in names.items()
            ]
            return [*roles, build_suggestion("role_declined")]
        case "vote":
            votes = [build_suggestion("vote", {"kind": "vote", "target": seat}, seat=seat) for seat in seats]
            return [*votes, build_suggestion("vote_none")]
        case "check":
            seer: Claim = {"kind": "role", "role": "seer"}
            checks = [
                build_suggestion(key, seer, {"kind": "check", "target": seat, "wolf": key == "check_wolf"}, seat=seat)
                for seat in (seats if "seer" in board.counts else ())
                for key in ("check_wolf", "check_good")
            ]
            return [*checks, build_suggestion("check_none")]
        case "opinion":
            kinds: tuple[Literal["suspect", "trust"], ...] = () if about == question["target"] else ("suspect", "trust")
            return [
                *(build_suggestion(kind, {"kind": kind, "target": about}) for kind in kinds),
                build_suggestion("opinion_none"),
            ]
        case "reason":
            return [build_suggestion(key) for key in ("reason_ballot", "reason_speech", "reason_hunch")]
