"""Operator tools for the image pipeline. They accept a picture's id or bytes, never a path or URL."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from pydantic import Field

from league.errors import ServiceError, Unavailable
from league.tables.payloads import JsonObject
from league.tables.request_pool import run_in_thread
from media import images, selectors, services
from media.models import Picture
from media.slots import Slot
from moontable.mcp.arguments import Arguments
from moontable.mcp.registry import build_public_url, register_tool

TIMEOUT_SECONDS = 50  # Clients commonly time out after 60 seconds.

# A separate pool, because Zhipu calls can take minutes and must not exhaust the threads that handle moves.
_executor = ThreadPoolExecutor(4, thread_name_prefix="mcp-pictures")


async def _call_with_timeout(service: Callable[..., Any], *args: Any) -> Any:
    call = asyncio.ensure_future(run_in_thread(service, executor=_executor)(*args))
    if not (await asyncio.wait([call], timeout=TIMEOUT_SECONDS))[0]:
        detail = _("Zhipu is slow to answer. A picture that is still drawn will show in werewolf_assets_status.")
        raise Unavailable("still_working", detail)
    return call.result()


class LookArguments(Arguments):
    synonyms = {"id": "picture_id", "picture": "picture_id", "image_base64": "image", "prompt": "question"}

    picture_id: str | None = Field(None, description="A stored picture, from werewolf_draw or werewolf_assets_status.")
    image: str | None = Field(None, description="Or an upload of up to 12 MB, in base64 or as a data: URI.")
    question: str = Field("", description="What to ask about it. Default: describe it.")


@register_tool(read_only=True, permission="media.change_picture")
async def werewolf_look(request: HttpRequest, arguments: LookArguments) -> JsonObject:
    """Operators: have the vision model (GLM-4V) describe a stored or uploaded picture, or answer a question about it.

    Returns `text`. It reads no file paths or web addresses.
    """
    if (arguments.picture_id is None) == (arguments.image is None):
        raise ServiceError("invalid", _("Give either picture_id or image."))
    if arguments.image is None:
        picture = await run_in_thread(selectors.get_picture)(arguments.picture_id)
    else:
        picture = await asyncio.to_thread(images.decode_base64, arguments.image)
    return {"text": await _call_with_timeout(services.describe_picture, picture, arguments.question)}


class DrawArguments(Arguments):
    prompt: str = Field(description="What to draw.")
    size: str = Field("", description="Such as 1344x768. A slot has its own.")
    slot: str | None = Field(
        None,
        description="Draw a candidate for this place: `role/seer`, `personality/wary`, `backdrop/day`, `player/7`.",
    )


@register_tool(permission="media.change_picture")
async def werewolf_draw(request: HttpRequest, arguments: DrawArguments) -> JsonObject:
    """Operators: draw a picture with CogView and store it. Returns its `id`, `status` and `url` in the admin.

    With no `slot` the call waits for the picture. With one it returns at once, and werewolf_assets_status shows the
    progress. The site changes only when an operator accepts the candidate at `reviewUrl`.
    """
    picture: Picture
    if arguments.slot:
        kind, _slash, key = arguments.slot.partition("/")
        (picture,) = await run_in_thread(services.request_pictures)({Slot(kind, key): arguments.prompt})
    else:
        picture = await _call_with_timeout(services.draw_picture, arguments.prompt, arguments.size)
    return {
        "id": str(picture.pk),
        "status": picture.status,
        "problem": picture.problem,
        "url": build_public_url(request, reverse("admin:media_file", args=[picture.pk, "original"])),
        "reviewUrl": build_public_url(request, reverse("admin:media_picture_changelist")),
    }


@register_tool(read_only=True, permission="media.change_picture")
def werewolf_assets_status(request: HttpRequest, arguments: Arguments) -> JsonObject:
    """Operators: whether the image pipeline has a key, its models, its queue, and the `latest` pictures with ids."""
    return selectors.get_pipeline_status()
