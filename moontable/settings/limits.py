"""Limits for each account, in each server process."""

from moontable.settings.environment import env

TABLES_PER_ACCOUNT = env.int("MOONTABLE_TABLES_PER_ACCOUNT", 500)
SOCKETS_PER_ACCOUNT = env.int("MOONTABLE_SOCKETS_PER_ACCOUNT", 500)
LONG_POLLS_PER_ACCOUNT = env.int("MOONTABLE_LONG_POLLS_PER_ACCOUNT", 500)
REQUESTS_PER_MINUTE = env.int("MOONTABLE_REQUESTS_PER_MINUTE", 12_000)
