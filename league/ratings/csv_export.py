"""Writes a leaderboard as CSV."""

import re
from typing import Any

from defusedcsv import csv

from league.ratings.leaderboard import Leaderboard
from league.ratings.statistics import list_counter_keys

# Without a BOM, Excel decodes UTF-8 as the local code page, which corrupts Chinese names.
BYTE_ORDER_MARK = "\ufeff"
# In many locales Excel splits cells at semicolons, so a formula can also start inside a name.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[ "]*[=+\-@])')


def write_leaderboard_csv(leaderboard: Leaderboard, file: Any) -> None:
    """Write `leaderboard` to `file`, escaping names that a spreadsheet would evaluate as formulas."""
    file.write(BYTE_ORDER_MARK)
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    side_columns = [
        f"{side}_{metric}" for side in leaderboard.game_type.sides for metric in ("games", "wins", "win_rate")
    ]
    player_columns = ["rank", "name", "kind", "rating", "deviation", "provisional", "games"]
    counter_keys = list_counter_keys()
    writer.writerow([*player_columns, *side_columns, *counter_keys, "form"])
    for row in leaderboard.build_rows(leaderboard.standings):
        standing = row.standing
        writer.writerow(
            [
                *(row.rank, _FORMULA_AFTER_SEMICOLON.sub(";'", standing.player.name), standing.player.kind),
                *(round(standing.rating, 1), round(standing.deviation, 1), standing.is_provisional, standing.games),
                *(metric for side in row.sides.values() for metric in (side.total, side.count, side.rate)),
                *(row.counters[key] for key in counter_keys),
                standing.form,
            ]
        )
