"""Signals through which a game's apps take part in rating."""

from django.dispatch import Signal

# Sent with `game_ids` whenever those games are rated or replayed. A receiver returns a set of (game id, player id)
# pairs: players who did not play those games themselves, and whose standings the games must not change.
unrated_players_requested = Signal()
# Sent with `game` after the transaction that voids its result.
game_voided = Signal()
