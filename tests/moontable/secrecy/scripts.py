"""Three tables, each with two variants that neither a spectator nor `VIEWER_SEAT` can tell apart.

With the default windows, the pack's window ends at second 60 and the witch's at 80. Nobody stands for sheriff, and the
last answer comes at 100. Seat 2 is then announced dead, and its window ends at 120. The speeches are made at
`SPEECH_SECOND`, and the exile poll follows. A language model has the last seat.
"""

from typing import NamedTuple

VIEWER_SEAT = 1
SPEECH_SECOND = 121
# The second at which each set of responses is recorded.
MOMENTS = {"night window": 58, "death window": 118, "sealed poll": 280}


class TimedMove(NamedTuple):
    second: int
    seat: int
    action: str
    target: int | None = None
    text: str | None = None


class Variant(NamedTuple):
    roles: str
    moves: list[TimedMove]


class TableScript(NamedTuple):
    board: str
    variants: tuple[Variant, Variant]
    # The moves that both variants have.
    common_moves: list[TimedMove]
    # If set, a guest has `VIEWER_SEAT`. At the other tables that guest is a late-comer.
    seats_guest: bool = False


def _decline_candidacy(seat_count, second):
    return [TimedMove(second, seat, "sheriff_not") for seat in range(2, seat_count)]


_LAST_CANDIDACY_ANSWER = TimedMove(100, VIEWER_SEAT, "sheriff_not")

# The viewer is a villager. Seat 2 is either a hunter whom the pack kills, or a villager whom the witch poisons.
VILLAGER_TABLE = TableScript(
    "standard-9",
    (
        Variant(
            "villager hunter wolf wolf seer witch villager villager wolf",
            [
                TimedMove(3, 3, "kill", 7, "Seat 7 first."),
                TimedMove(9, 4, "knowledge"),
                TimedMove(20, 4, "kill", 2, "No, seat 2."),
                TimedMove(41, 5, "seer", 3),
                TimedMove(57, 3, "kill", 2),
                TimedMove(61, 6, "witch_none"),
                *_decline_candidacy(9, 81),
                TimedMove(117, 2, "hunter", 0),
                TimedMove(122, 3, "vote", 5),
            ],
        ),
        Variant(
            "villager villager seer witch wolf wolf wolf hunter villager",
            [
                TimedMove(30, 5, "alive"),
                TimedMove(79, 4, "witch_poison", 2),
                *_decline_candidacy(9, 99),
                *(TimedMove(279, seat, "vote", 1) for seat in range(4, 8)),
            ],
        ),
    ),
    [_LAST_CANDIDACY_ANSWER],
)

# The viewer is the seer, and checks a seat that is not a wolf in either variant. This table moves last at night in the
# variant in which `VILLAGER_TABLE` does not, so a list that is ordered by activity changes.
SEER_TABLE = TableScript(
    "guard-12",
    (
        Variant(
            "seer villager villager wolf wolf wolf wolf witch hunter guard villager villager",
            [
                TimedMove(1, 4, "kill", 2),
                TimedMove(2, 10, "protect", 1),
                *_decline_candidacy(12, 98),
                *(TimedMove(278, seat, "vote", 3) for seat in range(3, 11)),
            ],
        ),
        Variant(
            "seer guard witch villager villager hunter villager villager wolf wolf wolf wolf",
            [
                TimedMove(5, 3, "knowledge"),
                *(TimedMove(50 + seat // 2, seat, "kill", 2, "The guard.") for seat in (9, 10, 11)),
                TimedMove(56, 2, "protect", 3),
                TimedMove(70, 3, "witch_none"),
                *_decline_candidacy(12, 82),
            ],
        ),
    ),
    [TimedMove(10, VIEWER_SEAT, "seer", 3), _LAST_CANDIDACY_ANSWER, TimedMove(130, VIEWER_SEAT, "vote", 9)],
)

# The viewer is a wolf, so the pack and its picks are the same. It is not told which pack-mate is the wolf king.
WOLF_TABLE = TableScript(
    "wolf-king-12",
    (
        Variant(
            "wolf witch wolf_king wolf wolf seer hunter guard villager villager villager villager",
            [TimedMove(4, 6, "seer", 1), TimedMove(45, 8, "protect", 6), *_decline_candidacy(12, 90)],
        ),
        Variant(
            "wolf villager wolf wolf wolf_king villager villager villager witch hunter guard seer",
            [TimedMove(62, 9, "witch_none"), *_decline_candidacy(12, 83), TimedMove(200, 9, "vote", 1)],
        ),
    ),
    [TimedMove(8, VIEWER_SEAT, "kill", 2, "Seat 2."), TimedMove(12, 3, "kill", 2), _LAST_CANDIDACY_ANSWER],
    seats_guest=True,
)

TABLE_SCRIPTS = (VILLAGER_TABLE, SEER_TABLE, WOLF_TABLE)
