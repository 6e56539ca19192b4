"""Writes to the list of models."""

from django.conf import settings

from werewolf.llm.catalogue import DEFAULT_MODEL_NAME
from werewolf.llm.models import LanguageModel


def create_environment_model() -> None:
    """The model that environment variables define needs a row in the admin, for its budgets and the test action."""
    if settings.DEFAULT_MODEL:
        LanguageModel.objects.get_or_create(name=DEFAULT_MODEL_NAME)
