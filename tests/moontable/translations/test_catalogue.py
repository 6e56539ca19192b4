"""The catalogues match the source, and the compiled files match the catalogues."""

import gettext
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.utils import translation

from werewolf.rules import list_roles, text

CATALOGUES = sorted(Path(settings.LOCALE_PATHS[0]).glob("*/LC_MESSAGES/*.po"))
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdrf%]")
for_each_catalogue = pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)


def get_translation(entry):
    return entry.msgstr or entry.msgstr_plural[0]


def test_only_injected_messages_are_untranslated(tmp_path):
    for directory in ("moontable", "league", "werewolf", "bidding", "media", "templates"):
        shutil.copytree(
            settings.BASE_DIR / directory, tmp_path / directory, ignore=shutil.ignore_patterns("__pycache__")
        )
    (tmp_path / "templates/planted.html").write_text('{% translate "Planted in a page" %}')
    (tmp_path / "league/planted.js").write_text('gettext("Planted in a script");')

    command = [sys.executable, "-m", "moontable", "translations", "--json", "--settings=moontable.settings"]
    output = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout

    assert json.loads(output)["untranslated"] == {
        "zh_Hans/LC_MESSAGES/django.po": ["Planted in a page"],
        "zh_Hans/LC_MESSAGES/djangojs.po": ["Planted in a script"],
    }


@for_each_catalogue
def test_placeholders_match(path):
    def count_placeholders(message):
        return Counter(PLACEHOLDER.findall(message))

    entries = polib.pofile(path).translated_entries()
    assert [
        e.msgid
        for e in entries
        if count_placeholders(get_translation(e)) != count_placeholders(e.msgid_plural or e.msgid)
    ] == []


@for_each_catalogue
def test_compiled_file_matches_catalogue(path):
    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)

    def get_compiled_translation(entry):
        key = entry.msgid_with_context
        return compiled.ngettext(key, entry.msgid_plural, 2) if entry.msgid_plural else compiled.gettext(key)

    assert [
        e.msgid for e in polib.pofile(path).translated_entries() if get_compiled_translation(e) != get_translation(e)
    ] == []


def test_catalogue_and_rules_use_the_same_names():
    role_keys = {role.key for role in list_roles()} - {"wolf"}  # "Werewolf" is the game's name in the catalogue.
    with translation.override("zh-hans"):
        for get_name, keys in ((text.get_role_name, role_keys), (text.get_personality_name, text.PERSONALITIES)):
            for key in keys:
                assert translation.gettext(get_name(key, "en")) == get_name(key, "zh")
