"""The system message. Text common to all seats comes first, so that they share a cached prefix."""

from collections.abc import Sequence

from werewolf.knowledge.services.lesson_retrieval import RetrievedLesson
from werewolf.llm.prompt.phrases import estimate_tokens, format_seat, load_phrases, quote_text
from werewolf.rules import View, load_board
from werewolf.rules.text import (
    format_role_counts,
    get_personality_manner,
    get_role_name,
    get_role_rules,
    get_table_rules,
)

MIN_CONTEXT_TOKENS_FOR_ALL_RULES = 4000  # With a smaller context, the prompt has only the rules of the seat's own role.
LESSONS_SHARE = 1 / 6


def get_seat_and_role(view: View) -> tuple[int, str]:
    if view["seat"] is None or view["role"] is None:
        raise ValueError("A prompt needs a seat's view; got a spectator's.")
    return view["seat"], view["role"]


def build_system_prompt(view: View, personality: str, lessons: Sequence[RetrievedLesson], context_tokens: int) -> str:
    language, role, board = view["language"], get_seat_and_role(view)[1], load_board(view.get("board"))
    options = board.parse_options(view["rules"])
    names = [f"{format_seat(int(seat), language)} {quote_text(name)}" for seat, name in view.get("names", {}).items()]
    phrases = load_phrases(language)["system_prompt"]
    seat_lines = [
        phrases["you"].format(seat=view["seat"], role=get_role_name(role, language)),
        get_role_rules(role, options, language, board),
        phrases["manner"].format(manner=get_personality_manner(personality, language)),
    ]
    lesson_lines = select_lines_within(
        [f"- {quote_text(lesson['text'])}" for lesson in lessons], context_tokens * LESSONS_SHARE
    )
    parts = [
        phrases["intro"],
        get_table_rules(options, language, board)
        if context_tokens >= MIN_CONTEXT_TOKENS_FOR_ALL_RULES
        else phrases["board"].format(roles=format_role_counts(board, language)),
        phrases["instructions"],
        phrases["names"].format(names=load_phrases(language)["comma"].join(names)) if names else "",
        "\n".join(seat_lines),
        "\n".join([phrases["lessons"], *lesson_lines]) if lesson_lines else "",
    ]
    return "\n\n".join(filter(None, parts))


def build_phrasing_prompt(view: View, personality: str) -> str:
    """The prompt for `phrases_only` mode. It does not contain the seat's role."""
    manner = get_personality_manner(personality, view["language"])
    return load_phrases(view["language"])["system_prompt"]["phrasing"].format(seat=view["seat"], manner=manner)


def select_lines_within(lines: Sequence[str], max_tokens: float) -> list[str]:
    selected = []
    for line in lines:
        if estimate_tokens(line) <= max_tokens:
            max_tokens -= estimate_tokens(line)
            selected.append(line)
    return selected
