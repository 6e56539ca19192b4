"""Signals through which higher layers take part in league operations."""

from django.dispatch import Signal

# Sent with `league` inside the transaction that creates it, if its AI is to start with no knowledge.
blank_league_created = Signal()

# Sent with `league` inside the transaction that changes it from public to private.
league_made_private = Signal()

# Sent with `league` and `account` before a member leaves voluntarily. A receiver vetoes by raising ServiceError.
member_leaving = Signal()
