from contextlib import chdir
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.utils.translation import to_locale

from league.commands import Command as BaseCommand

DOMAINS = ("django", "djangojs")
IGNORED_DIRECTORIES = ["tests", "benchmarks", "examples", "docs", "dist"]


class Command(BaseCommand):
    help = "For developers: update and compile the message catalogues, and list untranslated messages."
    needs_database = False

    def run(self, **options: Any) -> dict[str, Any]:
        locales = [to_locale(code) for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
        with chdir(settings.BASE_DIR):
            for domain in DOMAINS:
                call_command(
                    "makemessages",
                    locale=locales,
                    domain=domain,
                    ignore_patterns=IGNORED_DIRECTORIES,
                    no_location=True,
                    no_obsolete=True,
                    verbosity=0,
                )
        locale_directory = Path(settings.LOCALE_PATHS[0])
        paths = sorted(locale_directory.glob("*/LC_MESSAGES/*.po"))
        return {
            "untranslated": {path.relative_to(locale_directory).as_posix(): compile_catalogue(path) for path in paths}
        }

    def describe(self, result: dict[str, Any]) -> str:
        lines = [f"{path}: {text}" for path, texts in result["untranslated"].items() for text in texts]
        return "\n".join(lines) or "Everything is translated and compiled."


def compile_catalogue(path: Path) -> list[str]:
    """Write the .mo file for `path`, and return the untranslated message ids."""
    # A development dependency: production reads only the compiled files.
    import polib

    catalogue = polib.pofile(path, wrapwidth=0)
    catalogue.metadata.pop("POT-Creation-Date", None)  # Otherwise every run would change the file.
    catalogue.save()
    catalogue.save_as_mofile(str(path.with_suffix(".mo")))
    return [entry.msgid for entry in catalogue if not entry.translated()]
