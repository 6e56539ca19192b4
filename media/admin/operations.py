"""The operations that the review page posts. Each one writes an entry to the admin's audit log."""

from collections.abc import Callable
from typing import NamedTuple

from django.contrib import messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.http import HttpRequest
from django.utils.translation import gettext as _

from league.accounts.authentication import get_request_account
from league.errors import ServiceError
from league.idempotency.keys import read_form_key
from league.idempotency.services import run_once
from media import selectors, services
from media.models import Picture
from media.slots import Slot, SlotKind
from media.views import read_uploaded_file


class Operation(NamedTuple):
    apply: Callable[[Picture], object]
    success_message: str
    log_message: str


def get_slot_label(slot: Slot) -> str:
    if not slot.kind:
        return _("Drawn by command or tool")
    return f"{SlotKind(slot.kind).label}: {selectors.get_slot_name(slot)}"


def write_log_entry(request: HttpRequest, slot: Slot, message: str) -> None:
    LogEntry.objects.create(
        user=get_request_account(request),
        content_type=ContentType.objects.get_for_model(Picture),
        object_id=":".join(slot),
        object_repr=get_slot_label(slot),
        action_flag=CHANGE,
        change_message=message,
    )


def upload_candidate(request: HttpRequest, slot: Slot) -> None:
    def record_upload() -> object:
        write_log_entry(request, slot, _("Uploaded as a candidate."))
        return upload.pk

    # Decoding is too slow for a transaction, so a repeated upload is stored and then discarded.
    key = read_form_key(request)
    upload = services.upload_picture(slot, read_uploaded_file(request))
    if run_once(key, record_upload) != str(upload.pk):
        services.discard_picture(upload)
    messages.success(request, _("Uploaded as a candidate."))


def apply_operation(request: HttpRequest, name: str, picture_ids: list[str]) -> None:
    accept = Operation(services.accept_picture, _("Accepted. The site shows it now."), _("Accepted a picture."))
    operations = {
        "accept": accept,
        "accept_newest": accept,
        "revert": Operation(services.revert_picture, _("Reverted to the picture before."), _("Reverted a picture.")),
        "discard": Operation(services.discard_picture, _("Discarded."), _("Discarded a picture.")),
        "retry": Operation(
            lambda picture: services.retry_picture(picture, request.POST.get("prompt", "")),
            _("Drawing again."),
            _("Requested a drawing."),
        ),
    }

    def apply_to_pictures() -> None:
        pictures = [selectors.get_picture(picture_id) for picture_id in picture_ids]
        if name == "accept_newest":  # The page may predate a manual choice.
            pictures = [picture for picture in pictures if picture == selectors.find_bulk_candidate(picture.slot)]
        if name not in operations or not pictures:
            raise ServiceError("nothing_to_do", _("No candidate is ready for that."))
        for picture in pictures:
            operations[name].apply(picture)
            write_log_entry(request, picture.slot, operations[name].log_message)

    run_once(read_form_key(request), apply_to_pictures)
    messages.success(request, operations[name].success_message)
