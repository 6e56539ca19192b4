"""Signals through which higher layers take part in account operations. A receiver vetoes by raising ServiceError."""

from django.dispatch import Signal

# Sent with `account` and `player` inside the transaction that deletes an account, before the row is deleted.
account_deleting = Signal()

# Sent with `account_id` when the account's WebSockets must authenticate again.
account_disconnected = Signal()

# Sent with `account` inside the transaction that saves its new password.
password_changed = Signal()

# Sent with `account` inside the transaction that creates or lifts one of its bans, from the site or from a league.
bans_changed = Signal()

# Sent with `account` and `actor` before `actor` bans, removes, deletes or resets `account`. Receivers can veto.
account_moderating = Signal()

# Sent with `account` and `actor` inside the transaction that creates a password reset link. Receivers can veto.
reset_link_creating = Signal()

# Sent with `account` and `league` (None for all leagues), outside any transaction, before the account loses access.
access_revoking = Signal()

# Sent with `account`. A receiver returns True if the account, its owner or one of their agents is in a running game.
playing_status_requested = Signal()
