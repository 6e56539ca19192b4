"""The rules as text, for pages, tools and prompts. A `language` that starts with `zh` selects Chinese."""

from types import ModuleType

from werewolf.rules import text_en, text_zh
from werewolf.rules.board import Board, BoardText
from werewolf.rules.boards import DEFAULT_BOARD
from werewolf.rules.options import Options
from werewolf.rules.roles import get_role, list_roles

PERSONALITIES = tuple(text_en.PERSONALITIES)


def get_role_name(role: str, language: str) -> str:
    return get_role(role).get_text(language).name


def get_side_name(side: str, language: str) -> str:
    return _get_strings(language).SIDES[side]


def get_phase_name(phase: str, language: str) -> str:
    return get_phase_names(language)[phase]


def get_preset_name(preset: str, language: str) -> str:
    return _get_strings(language).PRESETS[preset]


def get_option_name(option: str, language: str) -> str:
    return _get_strings(language).OPTIONS[option][0]


def get_personality_name(personality: str, language: str) -> str:
    return _get_strings(language).PERSONALITIES[personality][0]


def get_personality_manner(personality: str, language: str) -> str:
    """Return how a player with this personality talks."""
    return _get_strings(language).PERSONALITIES[personality][1]


def get_phase_names(language: str) -> dict[str, str]:
    """Return the display name of every phase, those of the registered roles included."""
    role_phases = {role.night_phase: role.get_text(language).night_phase for role in list_roles() if role.night_phase}
    return _get_strings(language).PHASES | role_phases


def get_action_labels(board: Board, language: str) -> dict[str, dict[str, str]]:
    """Return the button label of each role-defined action on `board`, by role key and action."""
    return {key: dict(role.get_text(language).actions) for key, role in board.roles.items()}


def get_option_rule(option: str, value: bool | str, language: str) -> str:
    """Return the sentence that describes `option` when it has `value`."""
    return _get_strings(language).OPTIONS[option][1][value]


def get_board_text(board: Board, language: str) -> BoardText:
    """Return the board's name and one-line description. A board without text is described by its role counts."""
    strings = _get_strings(language)
    return (
        board.text.get(language[:2])
        or board.text.get("en")
        or {
            "name": strings.CUSTOM_BOARD.format(seat_count=len(board.seats)),
            "description": format_role_counts(board, language) + strings.FULL_STOP,
        }
    )


def format_role_counts(board: Board, language: str) -> str:
    names = {key: get_role_name(key, language) for key in board.counts}
    parts = (names[key] if count == 1 else f"{names[key]} ×{count}" for key, count in board.counts.items())
    return _get_strings(language).LIST_SEPARATOR.join(parts)


def get_role_rules(role: str, options: Options, language: str, board: Board = DEFAULT_BOARD) -> str:
    """Return the role's powers and its goal, addressed to its holder."""
    strings, definition = _get_strings(language), get_role(role)
    sentences = [_describe_role(role, options, language, board)]
    if definition.side == "village":
        sentences.append(strings.VILLAGE_GOAL)
    else:
        sentences.append(strings.WOLVES_GOALS[options.win_condition])
        enabled_options = (name for name in ("wolves_win_on_majority", "self_destruct") if getattr(options, name))
        sentences += (get_option_rule(name, True, language) for name in enabled_options)
    return strings.SPACE.join(sentences)


def get_rule_sections(options: Options, language: str, board: Board = DEFAULT_BOARD) -> list[tuple[str, list[str]]]:
    """Return a table's complete rules, as headings with their paragraphs."""
    strings = _get_strings(language)
    rule = {option: get_option_rule(option, value, language) for option, value in options.to_dict().items()}
    table = strings.TABLE.format(
        seat_count=len(board.seats),
        roles=format_role_counts(board, language),
        gods=strings.LIST_SEPARATOR.join(get_role_name(key, language) for key in board.god_roles),
    )
    roles = [
        strings.LABELLED.format(get_role_name(key, language), _describe_role(key, options, language, board))
        for key in board.counts
    ]
    day_options = ("tie_speeches", "tied_players_vote", "last_words", "self_destruct")
    sections = {
        "table": [table],
        "winning": [rule["win_condition"], strings.WINNING, rule["wolves_win_on_majority"], strings.STALEMATE],
        "roles": roles,
        "night": list(strings.NIGHT),
        "sheriff": [rule["sheriff"], *(strings.SHERIFF if options.sheriff else ())],
        "day": [strings.DAY, *(rule[name] for name in day_options)],
        "secrets": [strings.SECRETS, strings.DEATH_TURN[board.death_turn_after_every_death]],
    }
    return [(strings.HEADINGS[name], paragraphs) for name, paragraphs in sections.items()]


def get_table_rules(options: Options, language: str, board: Board = DEFAULT_BOARD) -> str:
    """Return `rule_sections` as plain text."""
    sections = get_rule_sections(options, language, board)
    return "\n\n".join("\n".join([heading, *paragraphs]) for heading, paragraphs in sections)


def _describe_role(key: str, options: Options, language: str, board: Board) -> str:
    role = get_role(key)
    applicable_options = (name for name in role.option_names if name in board.option_names)
    option_rules = (get_option_rule(name, getattr(options, name), language) for name in applicable_options)
    role_text = role.get_text(language)
    interactions = (sentence for other_key, sentence in role_text.interactions.items() if other_key in board.counts)
    return _get_strings(language).SPACE.join([role_text.rules, *interactions, *option_rules])


def _get_strings(language: str) -> ModuleType:
    return text_zh if language.startswith("zh") else text_en
