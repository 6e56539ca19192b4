"""The task that produces one picture: generate, download, crop, check. Each stage is saved, so a retry resumes."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.tasks import task
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from league.errors import ServiceError
from media import images, prompts
from media.models import MAX_ALT_TEXT_LENGTH, Picture
from media.text import sanitize_text
from media.zhipu.config import load_config
from media.zhipu.errors import ZhipuError
from media.zhipu.sizes import get_size_rules
lazy from media.zhipu.client import GeneratedImage, ZhipuClient  # Defers importing `requests`.

MAX_ATTEMPTS = 7
Status = Picture.Status


class _AttemptSuperseded(Exception):
    """The picture was deleted, or another worker took it over after this worker's heartbeat timed out."""


@task(queue_name=settings.PICTURE_QUEUE)
def draw_picture(picture_id: str) -> None:
    """Queued rows store this function's dotted path and argument, so neither may change."""
    picture = Picture.objects.filter(pk=picture_id).first()
    if picture is None or not picture.is_pending:
        return
    with translation.override(picture.language):
        try:
            _run_attempt(picture)
        except _AttemptSuperseded:
            pass
        except Exception:
            _record_failure(
                picture, ServiceError("fault", _("The job failed on our side. See the worker's log, then retry."))
            )
            raise


def _run_attempt(picture: Picture) -> None:
    _update_picture(picture, attempts=picture.attempts + 1, problem_code="", problem="")
    try:
        if picture.attempts > MAX_ATTEMPTS:
            raise ServiceError("interrupted", _("The worker kept stopping during this job. See its log, then retry."))
        zhipu = ZhipuClient(load_config())
        if picture.status != Status.CHECKING:
            _generate_and_store(picture, zhipu)
        _check_suitability(picture, zhipu)
    except ServiceError as error:
        if isinstance(error, ZhipuError) and error.is_retryable and picture.attempts < MAX_ATTEMPTS:
            _schedule_retry(picture, error)
        else:
            _record_failure(picture, error)


def _generate_and_store(picture: Picture, zhipu: ZhipuClient) -> None:
    _update_picture(picture, status=Status.DRAWING)
    generated = GeneratedImage(picture.link)
    if not picture.link:
        size = get_size_rules(zhipu.config.draw_model).sizes_by_slot_kind.get(picture.kind, "")
        generated = zhipu.generate_image(picture.prompt, size)
        _update_picture(picture, link=generated.link, filter_level=generated.filter_level)
    image = zhipu.load_image(generated)
    _update_picture(picture, status=Status.DRAWING)  # Raises before any file is written if superseded.
    images.write_picture_files(picture, image)
    _update_picture(picture, status=Status.CHECKING)


def _check_suitability(picture: Picture, zhipu: ZhipuClient) -> None:
    question = prompts.build_check_question(picture.prompt, picture.language)
    verdict = prompts.parse_verdict(zhipu.describe_image(picture.original.read_bytes(), question, picture.link))
    code, problem = {
        True: ("", ""),
        False: (
            "unsuitable",
            _("The check advises against it: %(reason)s") % {"reason": sanitize_text(verdict.reason)},
        ),
        None: ("no_verdict", _("The vision model gave no verdict. Judge the picture yourself.")),
    }[verdict.suitable]
    alt_text = sanitize_text(verdict.alt_text)[:MAX_ALT_TEXT_LENGTH]
    _update_picture(
        picture, status=Status.READY, link="", alt_text=alt_text, **picture.get_problem_fields(code, problem)
    )


@transaction.atomic
def _schedule_retry(picture: Picture, error: ZhipuError) -> None:
    _update_picture(picture, problem_code=error.code, problem=error.detail)
    run_after = timezone.now() + timedelta(seconds=error.get_retry_delay(picture.attempts))
    draw_picture.using(run_after=run_after).enqueue(str(picture.pk))


def _record_failure(picture: Picture, error: ServiceError) -> None:
    """Set the status to FAILED, or to READY with a warning if only the suitability check failed."""
    if picture.status == Status.CHECKING:
        problem = _("Drawn, but not checked: %(cause)s") % {"cause": error.detail}
        _update_picture(picture, status=Status.READY, link="", **picture.get_problem_fields(error.code, problem))
    else:
        _update_picture(picture, status=Status.FAILED, link="", problem_code=error.code, problem=error.detail)


def _update_picture(picture: Picture, **fields: Any) -> None:
    """Save `fields`, or raise `_AttemptSuperseded` if the row is gone or its `attempts` has changed."""
    if not Picture.objects.filter(pk=picture.pk, attempts=picture.attempts).update(**fields):
        raise _AttemptSuperseded
    for name, value in fields.items():
        setattr(picture, name, value)
