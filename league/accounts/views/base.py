"""The base view of form pages that call one service."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.forms import Form
from django.http import HttpResponse
from django.views.generic import FormView

from league.errors import ServiceError
from league.idempotency.keys import IdempotencyKey, read_form_key

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class ServiceFormView(FormView):
    """Calls `submit_form` with valid data. A ServiceError is shown as a non-field error of the bound form."""

    template_name = "accounts/form.html"
    title: StrOrPromise
    submit_label: StrOrPromise
    description: StrOrPromise = ""
    is_destructive = False

    @cached_property
    def idempotency_key(self) -> IdempotencyKey | None:
        return read_form_key(self.request)

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        raise NotImplementedError

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "label_suffix": ""}

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            return self.submit_form(form.cleaned_data)
        except ServiceError as error:
            form.add_error(None, error.detail)
            return self.form_invalid(form)


class ConfirmationView(ServiceFormView):
    """A destructive action: GET says what is lost and offers to cancel, and only POST performs it."""

    form_class: type[Form] = Form
    is_destructive = True

    def get_cancel_url(self) -> str:
        raise NotImplementedError

    def get_description(self) -> StrOrPromise:
        return self.description

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        self.description = self.get_description()
        return super().get_context_data(cancel_url=self.get_cancel_url(), **context)
