"""Werewolf's leaderboard statistics. The counters come from the game type's `compute_outcomes`."""

from django.utils.translation import gettext_lazy as _

from league.ratings.statistics import Statistic, register_statistic

register_statistic(
    Statistic(
        game_key="werewolf",
        key="ballots",
        label=_("Ballots on a wolf"),
        count_key="ballots_on_wolves",
        total_key="ballots",
    )
)
