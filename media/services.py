"""Write operations on pictures, and direct model calls. Images are passed as bytes or rows, never as paths."""

from collections.abc import Mapping

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from league.errors import Conflict, ServiceError, TooManyRequests
from media import images, jobs, prompts, selectors
from media.models import Picture
from media.slots import Slot
from media.text import validate_prompt
from media.zhipu.config import ZhipuConfig, load_config
from media.zhipu.errors import call_with_retries
from media.zhipu.sizes import parse_draw_size
lazy from media.zhipu.client import ZhipuClient  # Defers importing `requests`.

MAX_PENDING_PICTURES = 500
CHECK_PROMPT = "A yellow full moon above a small village, flat paper-cut illustration."


@transaction.atomic
def request_pictures(slot_prompts: Mapping[Slot, str], candidates: int = 1) -> list[Picture]:
    """Queue `candidates` pictures for each slot. A slot does not change until a candidate is accepted."""
    load_config().require_key()
    if selectors.list_pending_pictures().count() + len(slot_prompts) * candidates > MAX_PENDING_PICTURES:
        detail = _("At most %(limit)d pictures can wait to be drawn. Ask for fewer, or let the queue shorten.")
        raise TooManyRequests("queue_full", detail % {"limit": MAX_PENDING_PICTURES})
    pictures = []
    for slot, prompt in slot_prompts.items():
        selectors.get_slot_name(slot)  # Raises NotFound for an unknown slot.
        fields = {**slot._asdict(), "prompt": validate_prompt(prompt), "language": _get_active_language()}
        pictures += [Picture.objects.create(**fields) for _candidate in range(candidates)]
    for picture in pictures:
        jobs.draw_picture.enqueue(str(picture.pk))  # The task row commits in the same transaction as the picture.
    return pictures


@transaction.atomic
def retry_picture(picture: Picture, prompt: str) -> Picture:
    """Queue a new picture for the same slot. `picture` is deleted if it failed, and otherwise kept for comparison."""
    (replacement,) = request_pictures({picture.slot: prompt})
    if picture.status == Picture.Status.FAILED:
        picture.delete()
    return replacement


def accept_picture(picture: Picture) -> None:
    ready = Picture.objects.filter(pk=picture.pk, status=Picture.Status.READY).exclude(kind="")
    if not ready.update(accepted_at=timezone.now()):
        raise Conflict("not_ready", _("Only a finished candidate can be accepted."))


def revert_picture(picture: Picture) -> None:
    """Clear `accepted_at`, so that the slot shows the previously accepted picture or the built-in SVG."""
    Picture.objects.filter(pk=picture.pk).update(accepted_at=None)


def discard_picture(picture: Picture) -> None:
    """Delete `picture` and its files. A task that is generating it stops at its next stage."""
    picture.delete()


def upload_picture(slot: Slot, data: bytes) -> Picture:
    """Store `data` as a candidate for `slot`."""
    selectors.get_slot_name(slot)  # Raises NotFound for an unknown slot.
    return _save_ready_picture(Picture(**slot._asdict()), images.decode_image(data))


def upload_avatar(slot: Slot, data: bytes) -> Picture:
    """Store and accept `data`, and delete the earlier uploads of `slot`."""
    picture = upload_picture(slot, data)
    with transaction.atomic():
        accept_picture(picture)
        selectors.list_slot_pictures(slot).filter(prompt="", created_at__lt=picture.created_at).delete()
    return picture


@transaction.atomic
def remove_avatar(slot: Slot) -> None:
    """Restore the built-in SVG: delete the uploads of `slot` and revert its generated pictures."""
    selectors.list_slot_pictures(slot).filter(prompt="").delete()
    selectors.list_slot_pictures(slot).update(accepted_at=None)


def draw_picture(prompt: str, size: str = "", config: ZhipuConfig | None = None) -> Picture:
    """Generate a picture synchronously, and store it without a slot."""
    config = config or load_config()
    prompt, size = validate_prompt(prompt), size and parse_draw_size(size, config.draw_model)
    zhipu = ZhipuClient(config)
    generated = call_with_retries(lambda: zhipu.generate_image(prompt, size))
    picture = Picture(prompt=prompt, filter_level=generated.filter_level)
    picture.problem_code, picture.problem = picture.get_problem_fields().values()
    return _save_ready_picture(picture, call_with_retries(lambda: zhipu.load_image(generated)))


def describe_picture(picture: Picture | bytes, question: str = "", config: ZhipuConfig | None = None) -> str:
    """Describe a stored or uploaded picture, or answer a question such as `prompts.STYLE_QUESTION` about it."""
    question = validate_prompt(question or prompts.build_description_question(_get_active_language()))
    jpeg = (
        selectors.read_picture_file(picture)
        if isinstance(picture, Picture)
        else images.encode_jpeg(images.decode_image(picture))
    )
    zhipu = _create_client(config)
    return call_with_retries(lambda: zhipu.describe_image(jpeg, question))


def check_pipeline(config: ZhipuConfig | None = None) -> dict[str, str]:
    """Test both models with real requests, storing nothing. A `ServiceError` names the step that failed."""
    zhipu, question = _create_client(config), prompts.build_description_question(_get_active_language())
    step = zhipu.config.draw_model
    try:
        generated = call_with_retries(lambda: zhipu.generate_image(CHECK_PROMPT))
        image = call_with_retries(lambda: zhipu.load_image(generated))
        step = _("%(draw)s works, but not %(vision)s") % {"draw": step, "vision": zhipu.config.vision_model}
        link_description = generated.link and call_with_retries(
            lambda: zhipu.query_vision_model(zhipu.config.vision_model, generated.link, question)
        )
        step = _("Both models work, but not on an uploaded picture")
        upload_description = call_with_retries(lambda: zhipu.describe_image(images.encode_jpeg(image), question))
    except ServiceError as error:
        raise ServiceError(error.code, f"{step}: {error.detail}") from None
    return {
        "drawn": f"{image.width}x{image.height}",
        "seen_by_link": link_description,
        "seen_as_upload": upload_description,
    }


def _save_ready_picture(picture: Picture, image: images.Image) -> Picture:
    images.write_picture_files(picture, image)
    picture.status = Picture.Status.READY
    picture.save()
    return picture


def _get_active_language() -> str:
    return get_language() or settings.LANGUAGE_CODE


def _create_client(config: ZhipuConfig | None) -> ZhipuClient:
    return ZhipuClient(config or load_config())
