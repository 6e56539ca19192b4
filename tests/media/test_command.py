"""`moontable media`, and the parsing of image-config.json."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from league.errors import ServiceError
from media import selectors, services
from media.zhipu.config import load_config
from tests.media.helpers import read_image
from tests.media.zhipu_stub_server import ALT_TEXT, KEY, make_error_response, make_picture_file


@pytest.fixture
def run_media_command(db):
    def run_command(*arguments):
        output = io.StringIO()
        call_command("media", *map(str, arguments), "--json", stdout=output)
        assert KEY not in output.getvalue()
        return json.loads(output.getvalue())

    return run_command


def test_draw_retries_and_look_describes_the_file(run_media_command, zhipu):
    zhipu.queued_responses["draw"].append(make_error_response(429, 1305))
    drawn = run_media_command("draw", "月下的村庄", "--size", "1344×768")

    assert read_image(drawn["path"]).size == (1344, 768)
    assert zhipu.calls["draw"][1].body["prompt"] == "月下的村庄"
    assert run_media_command("look", drawn["path"]) == {"text": ALT_TEXT}
    assert services.describe_picture(selectors.get_picture(drawn["id"])) == ALT_TEXT


def test_status_makes_requests_only_with_check_option(run_media_command, zhipu):
    assert run_media_command("status")["configured"]
    assert not zhipu.calls

    checked = run_media_command("status", "--check")
    assert (checked["drawn"], checked["seen_by_link"], checked["seen_as_upload"]) == ("1024x1024", ALT_TEXT, ALT_TEXT)


def test_failed_check_names_the_model(run_media_command, settings):
    settings.ZHIPU["visionModel"] = "glm-0v"
    with pytest.raises(CommandError, match="cogview-3-flash works, but not glm-0v: Zhipu has no such model"):
        run_media_command("status", "--check")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["draw", " "], "1 to 2000 characters"),
        (["draw", "x" * 2001], "1 to 2000 characters"),
        (["draw", "a moon", "--size", "256x256"], "multiple of 16"),
        (["draw", "a moon", "--size", "2048x2048"], "multiple of 16"),
        (["look", "missing.jpg"], "Cannot read missing.jpg"),
        (["look", __file__], "not a JPEG"),
        (["status", "--config", "missing.json"], "missing.json cannot be used"),
    ],
)
def test_invalid_arguments_make_no_request(run_media_command, zhipu, arguments, message):
    with pytest.raises(CommandError, match=message):
        run_media_command(*arguments)
    assert not zhipu.calls


def test_config_file_with_bom_crlf_and_comment_keys_is_accepted(run_media_command, zhipu, settings, tmp_path):
    settings.ZHIPU = {}
    config = {"apiKey": f"{KEY} ", "baseURL": f"{zhipu.base_url}/", "drawSize": "768x1344", "assetDir": "ui/assets"}
    text = json.dumps(config | {"visionModel": "", "_备注": "随便写"}, indent=2, ensure_ascii=False)
    settings.IMAGE_CONFIG_FILE.write_text(text, "utf-8-sig", newline="\r\n")

    path = run_media_command("draw", "a moon")["path"]

    assert path.startswith(str(tmp_path / "ui" / "assets"))
    assert read_image(path).size == (768, 1344)
    assert services.describe_picture(make_picture_file()) == ALT_TEXT
    assert str(tmp_path) not in str(selectors.get_pipeline_status())


@pytest.mark.parametrize("name", ["baseUrl", "base_url", "baseURL ", "_baseURL", "endpoint", "drawmodel", "zhipu"])
def test_unknown_config_key_is_named_before_any_request(run_media_command, zhipu, settings, name):
    settings.IMAGE_CONFIG_FILE.write_text(json.dumps({"apiKey": KEY, name: zhipu.base_url}))
    with pytest.raises(CommandError, match=f'unknown key "{name}".* baseURL, drawModel'):
        run_media_command("draw", "a moon")
    assert not zhipu.calls


@pytest.mark.parametrize("variable", ["ZHIPU_BASEURL", "ZHIPU_API_BASE", "ZHIPU_URL"])
def test_misspelt_base_url_variable_is_named(settings, zhipu, monkeypatch, variable):
    monkeypatch.setenv(variable, zhipu.base_url)
    assert load_config().base_url == settings.ZHIPU.pop("baseURL")
    with pytest.raises(ServiceError, match=f"{variable}.*ZHIPU_BASE_URL"):
        load_config()


def test_size_limits_follow_draw_model(run_media_command, zhipu, settings):
    settings.ZHIPU["drawModel"] = "glm-image"
    run_media_command("draw", "a moon", "--size", "2048x2048")
    with pytest.raises(CommandError, match=r"glm-image .*multiple of 32"):
        run_media_command("draw", "a moon", "--size", "1440x720")
    assert len(zhipu.calls["draw"]) == 1


def test_environment_overrides_config_file(settings):
    settings.IMAGE_CONFIG_FILE.write_text('{"apiKey": "from-the-file", "drawModel": "cogview-4"}')
    config = load_config()
    assert (config.key, config.draw_model) == (KEY, "cogview-4")
    assert KEY not in repr(config)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"apiKey": "SECRET"\n"drawModel"}', "not JSON .*line 2"),
        ('["SECRET"]', "one JSON object"),
        ('{"apiKey": ["SECRET"]}', "apiKey must be text"),
        ('{"apiKey": "请填写SECRET"}', "placeholder"),
        ('{"apiKey": "SECRET\\nmore"}', "placeholder"),
        ('{"baseURL": "SECRET"}', "plain address"),
        ('{"baseURL": "http://user:SECRET@127.0.0.1/"}', "plain address"),
    ],
)
def test_invalid_config_error_names_cause_and_omits_key(settings, text, message):
    settings.ZHIPU = {}
    settings.IMAGE_CONFIG_FILE.write_text(text, "utf-8")
    with pytest.raises(ServiceError, match=message) as exception_info:
        load_config().require_key()
    assert "SECRET" not in exception_info.value.detail
