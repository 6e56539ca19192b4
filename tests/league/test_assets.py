"""Bundling, compression and caching of scripts and stylesheets. Browser tests run the bundles."""

import gzip
import re
from pathlib import Path

import pytest
from django.conf import settings

from league.site.assets.bundling import BundlingError, bundle_module, bundle_stylesheet
from league.site.templatetags.assets import get_bundle_url, get_script_catalog_url


@pytest.fixture
def write_static_files(settings, tmp_path):
    settings.STATICFILES_DIRS = [("sample", tmp_path)]

    def write_files(sources):
        for name, source in sources.items():
            (tmp_path / name).write_text(source + "\n")

    return write_files


def test_every_bundle_in_a_template_builds():
    templates = "".join(path.read_text() for path in Path(settings.BASE_DIR, "templates").rglob("*.html"))
    entry_paths = set(re.findall(r"{% bundle '(.+?)' %}", templates))
    assert "werewolf/table/main.js" in entry_paths
    assert all(map(get_bundle_url, entry_paths))


def test_shared_module_is_included_once_before_its_importers(write_static_files):
    write_static_files(
        {
            "main.js": 'import "./left.js";\nimport { count as total } from "./shared.js";\nrunMain(total);',
            "left.js": 'import {\n  count,\n} from "../sample/shared.js";\nrunLeft(count);',
            "shared.js": "export const count = runShared();",
        }
    )
    bundle = bundle_module("sample/main.js")
    assert re.findall(r"run\w+", bundle) == ["runShared", "runLeft", "runMain"]
    assert "{ count: total }" in bundle


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('import "./main.js";', "cycle: sample/main.js -> sample/main.js"),
        ('import "./missing.js";', "no static file sample/missing.js"),
        ("const text = `one\n  two`;", "multi-line template literal"),
        ("export let count = 0;", "cannot be bundled: export let"),
        ('import * as all from "./main.js";', "cannot be bundled: import"),
    ],
)
def test_unsupported_module_raises_error_that_names_cause(write_static_files, source, message):
    write_static_files({"main.js": source})
    with pytest.raises(BundlingError, match=message):
        bundle_module("sample/main.js")


def test_comments_and_indentation_are_removed_and_strings_are_kept(write_static_files):
    source = '// A `\n/**\n * B\n */\nif (a) {\n\n  /** C */ run("//  /* d */"); // E\n}'
    write_static_files({"main.js": source})
    assert '{\nif (a) {\nrun("//  /* d */"); // E\n}\n' in bundle_module("sample/main.js")


def test_stylesheet_imports_are_inlined_with_absolute_urls():
    bundle = bundle_stylesheet("site/site.css")
    assert "@import" not in bundle
    assert 'url("/static/site/stars.svg")' in bundle and 'url("/pictures/backdrop/night/large/")' in bundle


def test_asset_is_compressed_on_request_and_cached_only_at_its_version(client):
    for url in (get_bundle_url("site/site.js"), get_script_catalog_url("zh-hans")):
        response = client.get(url, headers={"Accept-Encoding": "gzip, br"})
        assert response["Content-Encoding"] == "gzip" and "immutable" in response["Cache-Control"]
        stale_response = client.get(url + "0")
        assert stale_response["Cache-Control"] == "no-cache"
        assert stale_response.content == gzip.decompress(response.content)


@pytest.mark.parametrize(
    "path", ["site/missing.js", "site/logo.svg", "site/../site/site.js", "/etc/a.js", "site/Site.js"]
)
def test_path_that_names_no_bundle_returns_404(client, db, path):
    assert client.get(f"/bundles/{path}").status_code == 404
