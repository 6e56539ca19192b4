"""Looks up models: rows defined in the admin, and `llm:default` from environment variables."""

from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from league.errors import ServiceError
from league.json_codec import decode_json
from league.tables.models import Seat
from werewolf.llm.client.providers import PROVIDERS, find_provider_at
from werewolf.llm.models import PLAYER_NAME_PREFIX, LanguageModel, validate_key

DEFAULT_MODEL_NAME = "default"


def is_from_environment(model: LanguageModel) -> bool:
    return model.name == DEFAULT_MODEL_NAME and bool(settings.DEFAULT_MODEL)


def apply_environment(model: LanguageModel) -> LanguageModel:
    """Return `model` with the environment's values applied to an unsaved copy. Raise `ServiceError` if invalid."""
    if not is_from_environment(model):
        return model
    values = {field.name: getattr(model, field.name) for field in model._meta.concrete_fields}
    provider = model.environment_provider or find_provider_at(settings.DEFAULT_MODEL.get("url", "")) or "other"
    values |= {"url": "", "model": "", "key": "", "provider": provider}
    configured = LanguageModel(**values | settings.DEFAULT_MODEL)
    try:
        if extra_fields_json := settings.DEFAULT_MODEL.get("extra_fields"):
            with suppress(ValueError):  # Invalid JSON stays a string, which the field's validator rejects.
                configured.extra_fields = decode_json(extra_fields_json)
        configured.clean_fields()
        if configured.key:
            _validate_environment_key(configured.key)
        configured.validate_required_settings()
    except ValidationError as error:
        problems = " ".join(f"{name}: {messages[0]}" for name, messages in error.message_dict.items())
        raise ServiceError("bad_model", _("The MOONTABLE_LLM_ variables are wrong. %s") % problems) from None
    return configured


def _validate_environment_key(key: str) -> None:
    try:
        validate_key(key)
    except ValidationError as error:
        raise ValidationError({"key": error}) from None


def list_models_with_lost_keys() -> list[LanguageModel]:
    return [model for model in LanguageModel.objects.all() if model.is_key_lost and not is_from_environment(model)]


def get_model(name: str) -> LanguageModel:
    """`name` has no `llm:` prefix. A disabled model is also returned."""
    model = LanguageModel.objects.filter(name=name).first() if name.isprintable() else None
    model = model or LanguageModel(name=name)
    if not is_from_environment(model) and not (model.pk and model.endpoint.url):
        detail = _("There is no model called %(name)s. Operators add models in the admin, or with MOONTABLE_LLM_URL.")
        raise ServiceError("unknown_player", detail % {"name": ascii(name[:40])})
    return apply_environment(model)


def get_enabled_model(name: str) -> LanguageModel:
    model = get_model(name)
    if not model.enabled:
        raise ServiceError("unknown_player", _("The model %(name)s is switched off.") % {"name": model})
    return model


def get_seat_model(seat: Seat) -> LanguageModel:
    """If the model was deleted during the game, return an unsaved one, whose `Budget` rejects every request."""
    name = seat.bot.removeprefix(PLAYER_NAME_PREFIX)
    try:
        return get_model(name)
    except ServiceError:
        return LanguageModel(name=name)


def list_configured_model_names() -> list[str]:
    """Return the names of the enabled models, without the `llm:` prefix. Their settings may be invalid."""
    models = {DEFAULT_MODEL_NAME: LanguageModel(name=DEFAULT_MODEL_NAME)}
    models |= {model.name: model for model in LanguageModel.objects.all()}
    return sorted(
        name
        for name, model in models.items()
        if model.enabled and (is_from_environment(model) or model.url or PROVIDERS[model.provider].url)
    )


def list_enabled_models() -> dict[str, LanguageModel]:
    """Return the enabled models by player name, such as `llm:default`."""
    models = {}
    for name in list_configured_model_names():
        with suppress(ServiceError):
            models[PLAYER_NAME_PREFIX + name] = get_enabled_model(name)
    return models
