"""Operators' actions on games, their audit log, and the admin pages for both."""
