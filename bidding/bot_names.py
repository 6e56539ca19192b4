"""The names of the bots' players, by strategy."""

from django.utils.translation import gettext_noop

BOT_NAMES = {
    "master": gettext_noop("Master"),
    "even": gettext_noop("Even"),
    "random": gettext_noop("Random"),
    "fixed": gettext_noop("Fixed"),
    "percent": gettext_noop("Percent"),
    "sequence": gettext_noop("Sequence"),
}
