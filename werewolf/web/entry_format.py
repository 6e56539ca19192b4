"""Lets moderators enter Werewolf games that were played with cards."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from league.errors import ServiceError
from league.ratings.entries.formats import EntryFormat, register_entry_format
from werewolf import rules
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import text
from werewolf.web.game_type import WEREWOLF


class WerewolfEntryFormat(EntryFormat):
    game_type = WEREWOLF
    max_seat_count = rules.MAX_SEATS
    example_roles = rules.DEFAULT_BOARD.deck
    role_aliases = frozendict(
        {
            **dict.fromkeys(["werewolf", "狼", "小狼", "普狼"], "wolf"),
            **dict.fromkeys(["民", "平民", "村民"], "villager"),
            **{"預言家": "seer", "獵人": "hunter", "守衛": "guard", "騎士": "knight"},
        }
    )
    side_aliases = frozendict(
        {
            **dict.fromkeys(["villagers", "good", "好人", "好人阵营", "好人胜", "好人胜利"], "village"),
            **dict.fromkeys(["wolf", "werewolves", "狼", "狼人", "狼人阵营", "狼人胜", "狼人胜利"], "wolves"),
        }
    )

    def get_variant_labels(self) -> dict[str, str]:
        return {board.id: WEREWOLF.get_variant_label(board.id) for board in rules.list_boards()}

    def get_side(self, role: str) -> str:
        return rules.get_role(role).side

    def resolve_variant(self, variant: object, roles: Sequence[str]) -> str:
        counts = dict(Counter(roles))
        board = rules.load_board({"roles": counts} if variant is None else variant)
        if dict(board.counts) != counts:
            language = get_page_language()
            raise ServiceError(
                "bad_roles",
                _("The board has %(expected)s, but these seats have %(actual)s.")
                % {
                    "expected": text.format_role_counts(board, language),
                    "actual": ", ".join(f"{text.get_role_name(role, language)} ×{n}" for role, n in counts.items()),
                },
            )
        return next((each.id for each in (board, *rules.list_boards()) if _is_named(each, counts)), board.id)


def _is_named(board: rules.Board, counts: dict[str, int]) -> bool:
    return board in rules.list_boards() and dict(board.counts) == counts


WEREWOLF_ENTRIES = WerewolfEntryFormat()
register_entry_format(WEREWOLF_ENTRIES)
