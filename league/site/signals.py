"""Signals through which a game's apps add to the site's pages."""

from django.dispatch import Signal

# Sent with `league`. A receiver returns {game id: player id} for the waiting games that only that player may join.
challenges_requested = Signal()

# Sent with `account`. A receiver returns a dict of JSON values to add to that account's export.
account_exporting = Signal()
