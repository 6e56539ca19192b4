"""Translatable messages for code that imports no Django, such as game rules."""

from collections.abc import Callable, Mapping

_translate: Callable[[str], str] = str


def set_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


class Message(str):
    """Equal to its English text. `str()` translates it, so it follows the language of the request that reports it."""

    template: str
    values: Mapping[str, object] | None = None

    def __mod__(self, values: Mapping[str, object]) -> Message:
        message = Message(self.template % values)
        message.template, message.values = self.template, values
        return message

    def __str__(self) -> str:
        translated = _translate(self.template)
        return translated if self.values is None else translated % self.values


def gettext_lazy(template: str) -> Message:
    """Like Django's function of this name. Fill named placeholders with `%`."""
    message = Message(template)
    message.template = template
    return message
