import re
from dataclasses import replace

import pytest

from tests.werewolf.rules.tables import BOARDS
from werewolf import talk
from werewolf.rules import PRESETS, list_roles, load_board, text, text_en, text_zh
from werewolf.rules.options import OPTION_VALUES

LANGUAGES = pytest.mark.parametrize(("language", "foreign_pattern"), [("en", "[一-鿿]"), ("zh-hans", "[a-z]")])


def test_both_languages_have_the_same_keys():
    for name in filter(str.isupper, dir(text_en)):
        english, chinese = getattr(text_en, name), getattr(text_zh, name)
        if isinstance(english, dict):
            assert list(english) == list(chinese), name
    for strings in (text_en, text_zh):
        assert {name: tuple(rules) for name, (_, rules) in strings.OPTIONS.items()} == dict(OPTION_VALUES)
    assert list(text_en.PRESETS) == list(PRESETS)
    assert set(text.PERSONALITIES) == set(talk.PERSONALITIES)
    assert len(text_en.PERSONALITIES) == 12


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_role_labels_its_actions_and_its_night_phase(language):
    for role in list_roles():
        role_text = role.text[language]
        assert role_text.actions.keys() == role.action_fields.keys()
        assert bool(role_text.night_phase) == bool(role.night_phase)
    assert text.get_action_labels(load_board("knight-11"), language)["knight"]["duel"] in ("Duel", "决斗")


@LANGUAGES
@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.id)
def test_rules_change_with_exactly_the_applicable_options(board, language, foreign_pattern):
    default_rules = text.get_table_rules(board.options, language, board)
    for name, values in OPTION_VALUES.items():
        texts = {text.get_table_rules(replace(board.options, **{name: value}), language, board) for value in values}
        assert len(texts) == (len(values) if name in board.option_names else 1), name
        assert not re.search(foreign_pattern, "".join(texts))
    for role in board.counts:
        assert text.get_role_name(role, language) in default_rules
        assert not re.search(foreign_pattern, text.get_role_rules(role, board.options, language, board))


@LANGUAGES
def test_each_board_has_a_distinct_name_and_description(language, foreign_pattern):
    texts = [text.get_board_text(board, language) for board in BOARDS]
    for field in ("name", "description"):
        assert len({board_text[field] for board_text in texts}) == len(BOARDS)
        assert not re.search(foreign_pattern, "".join(board_text[field] for board_text in texts))


@pytest.mark.parametrize(("language", "poison", "duel"), [("en", "poison", "duel"), ("zh", "毒", "决斗")])
def test_role_rules_mention_only_powers_on_the_board(language, poison, duel):
    for board in BOARDS:
        for role in board.counts.keys() & {"hunter", "guard", "wolf_king"}:
            rules = text.get_role_rules(role, board.options, language, board)
            assert (poison in rules) == ("witch" in board.counts), (board.id, role)
            assert duel not in rules or "knight" in board.counts


def test_wolf_rules_mention_self_destruct_only_if_the_option_is_on():
    assert "reveal itself" in text.get_role_rules("wolf", PRESETS["club"], "en")
    assert "reveal itself" not in text.get_role_rules("wolf", PRESETS["classic"], "en")
