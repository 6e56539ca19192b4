"""The admin's form for a model. API keys are write-only."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django import forms
from django.core.signing import BadSignature, TimestampSigner
from django.utils.translation import gettext_lazy as _

from league.encryption import decrypt_secret, encrypt_secret
from werewolf.llm.models import MAX_KEY_LENGTH, PROVIDER_CHOICES, LanguageModel, validate_key

PENDING_KEY_LIFETIME = timedelta(hours=1)


class OptionalJsonField(forms.JSONField):
    """Shows an empty box for no value, where Django shows `null`."""

    widget = forms.Textarea(attrs={"rows": 2, "class": "vLargeTextField"})

    def prepare_value(self, value: Any) -> Any:
        return "" if value is None else super().prepare_value(value)


class LanguageModelForm(forms.ModelForm):
    key = forms.CharField(
        label=_("API key"),
        required=False,
        max_length=MAX_KEY_LENGTH,
        validators=[validate_key],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("It is never shown again."),
    )
    # Carries a typed key through a validation error. It is signed, so a stored ciphertext cannot be submitted.
    pending_key = forms.CharField(label=_("API key"), required=False, widget=forms.HiddenInput)
    forget_key = forms.BooleanField(label=_("Forget the stored key"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._signer = TimestampSigner(salt="llm.pending_key")
        if self.instance.is_key_lost:
            self.fields["key"].help_text = _("The stored key cannot be decrypted on this site. Enter it again.")
        elif self.instance.encrypted_key:
            self.fields["key"].help_text = _("It is never shown again. Leave it blank to keep the stored one.")
        if "provider" in self.fields and not self.instance.pk:
            choices = [("", _("Choose a provider")), *PROVIDER_CHOICES]
            self.fields["provider"] = forms.ChoiceField(label=self.fields["provider"].label, choices=choices)
            self.initial["provider"] = ""

    def clean(self) -> None:
        cleaned_data = self.cleaned_data
        key = cleaned_data.get("key") or self._read_pending_key()
        if key or cleaned_data.get("forget_key"):
            self.instance.key = key
        elif "key" in cleaned_data and self.instance.encrypted_key and {"url", "provider"} & set(self.changed_data):
            # Otherwise the stored key would be sent to the new URL.
            self.add_error("key", _("The address has changed, so enter the key again or forget it."))
        self.data = {**dict(self.data.items()), "pending_key": key and self._signer.sign(encrypt_secret(key))}
        if key:
            self["key"].help_text = _("The key that you entered is kept. Enter another to replace it.")
        if "provider" in cleaned_data and not self.errors:
            LanguageModel(
                provider=cleaned_data["provider"], url=cleaned_data["url"], model=cleaned_data["model"]
            ).validate_required_settings()

    def _read_pending_key(self) -> str:
        signed_key = self.cleaned_data.get("pending_key")
        if not signed_key or self.cleaned_data.get("forget_key") or "key" in self.errors:
            return ""
        with suppress(BadSignature):
            if key := decrypt_secret(self._signer.unsign(signed_key, PENDING_KEY_LIFETIME)):
                return key
        self.add_error("key", _("The key that you entered has expired. Enter it again."))
        return ""
