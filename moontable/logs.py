"""Logging to stderr, with a filter that removes secrets and noise from Django's records."""

import logging
import re

# These paths end in a credential.
SECRET_PATH_PATTERN = re.compile(r"(/(?:accounts/(?:welcome|reset)|invitations)/)[^/\s]+")
LEVELS_BY_LOGGER = frozendict(
    dict.fromkeys(["django", "moontable", "league", "werewolf", "bidding", "media"], logging.INFO)
    | {"django.request": logging.ERROR}  # Django logs a warning for every 4xx response.
)


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("{asctime} {levelname:<7} {name}: {message}", style="{"))
    handler.addFilter(filter_log_record)
    logging.getLogger().addHandler(handler)
    for name, level in LEVELS_BY_LOGGER.items():
        logging.getLogger(name).setLevel(level)


def filter_log_record(record: logging.LogRecord) -> bool:
    if record.name == "django.request" and getattr(record, "status_code", None) == 503:
        return False  # The command processor logs an outage once; skip the line for each request.
    if record.name == "django.security.DisallowedHost":
        host = record.getMessage().partition(". You may")[0]
        record.msg, record.args, record.exc_info = (
            f"{host}. Set MOONTABLE_URL to the address that people use.",
            (),
            None,
        )
    elif record.name.startswith(("django.", "daphne.")):
        record.msg, record.args = SECRET_PATH_PATTERN.sub(r"\1…", record.getMessage()), ()
    return True
