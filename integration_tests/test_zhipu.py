"""The real Zhipu API, with the models that the ZHIPU_ variables name. A run draws three pictures."""

import dataclasses

import pytest
from PIL import Image

from media import images, prompts, services
from media.zhipu.client import ZhipuClient
from media.zhipu.config import load_config
from media.zhipu.errors import ZhipuError, call_with_retries
from media.zhipu.sizes import get_size_rules

pytestmark = pytest.mark.requires_env("ZHIPU_API_KEY")

COLOUR_QUESTION = "What colour is this picture? Answer with one English word."


def create_client(**overrides):
    return ZhipuClient(dataclasses.replace(load_config(), **overrides))


def make_red_jpeg():
    return images.encode_jpeg(Image.new("RGB", (256, 256), "red"))


@pytest.mark.parametrize("slot_kind", ["personality", "role", "backdrop"])
def test_drawing_has_requested_size_and_gets_verdict(slot_kind):
    client = create_client()
    size = get_size_rules(client.config.draw_model).sizes_by_slot_kind.get(slot_kind, client.config.draw_size)
    generated = call_with_retries(lambda: client.generate_image(services.CHECK_PROMPT, size))
    image = call_with_retries(lambda: client.load_image(generated))
    width, height = map(int, size.split("x"))
    assert image.width / image.height == pytest.approx(width / height, rel=0.01)
    assert generated.filter_level is None

    question = prompts.build_check_question(services.CHECK_PROMPT, "en")
    answer = call_with_retries(lambda: client.describe_image(images.encode_jpeg(image), question, generated.link))
    verdict = prompts.parse_verdict(answer)
    assert verdict.suitable is not None and verdict.alt_text


@pytest.mark.parametrize("overrides", [{}, {"vision_model": "glm-0v"}], ids=["configured model", "fallback model"])
def test_vision_model_sees_upload(overrides):
    client = create_client(**overrides)
    assert "red" in call_with_retries(lambda: client.describe_image(make_red_jpeg(), COLOUR_QUESTION)).lower()


@pytest.mark.parametrize(
    ("overrides", "size", "expected_code"),
    [
        ({"key": "0.invalid"}, "", "wrong_key"),
        ({"draw_model": "cogview-0"}, "", "unknown_model"),
        ({}, "1x1", "bad_parameter"),
    ],
)
def test_error_is_classified(overrides, size, expected_code):
    with pytest.raises(ZhipuError) as error:
        call_with_retries(lambda: create_client(**overrides).generate_image(services.CHECK_PROMPT, size))
    assert error.value.code == expected_code
