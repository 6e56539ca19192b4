"""Prompts for the image and vision models. Player names are excluded, to prevent prompt injection and disclosure."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from django.utils.translation import get_language_info
from django.utils.translation import gettext_lazy as _

from media.art.portraits import get_player_animal
from media.slots import Slot, SlotKind

STYLES = {
    "paper-cut": (
        _("Paper-cut"),
        "Layered paper-cut illustration, flat bold shapes with soft shadows, indigo night and moon gold.",
    ),
    "ink": (_("Ink wash"), "Chinese ink-wash painting on rice paper, loose brushwork, one touch of vermilion."),
    "storybook": (_("Storybook"), "Warm storybook gouache painting, gentle light, rounded shapes."),
    "woodcut": (_("Woodcut"), "Bold woodcut print, strong black lines, three flat colours."),
    "anime": (_("Anime"), "Clean anime illustration, cel shading, moonlit rim light."),
}

_SUBJECTS = {
    "wary": "a wary white rabbit glancing sideways",
    "pushy": "a pushy red bull with a fierce frown",
    "terse": "a silent brown bear with half-closed eyes",
    "joking": "a laughing monkey in a jester's hat",
    "analytical": "a thoughtful owl in round spectacles",
    "emotional": "a young deer with tearful eyes",
    "evasive": "a sly raccoon looking away",
    "earnest": "an earnest golden dog with bright eyes",
    "team-minded": "a kindly smiling sheep in a scarf",
    "veteran": "a shrewd old walrus in a flat cap, with one eyebrow raised",
    "novice": "a shy young hedgehog holding an open notebook",
    "poetic": "a dreamy red-crowned crane holding a sprig of plum blossom",
    "wolf": "a grey werewolf before a red full moon",
    "seer": "a hooded seer holding a glowing crystal ball",
    "witch": "a witch holding one green and one purple potion",
    "hunter": "a bearded hunter in a brown feathered hat",
    "villager": "a villager in a straw hat carrying a lantern",
    "guard": "a steadfast guard in a tasselled helmet behind a large bronze-rimmed shield",
    "idiot": "a carefree laughing villager in a paper hat holding a pinwheel",
    "knight": "a knight in a red-plumed steel helmet holding an upright sword",
    "wolf_king": "a black werewolf king in a golden crown and a red cape",
    "white_wolf_king": "a white werewolf king in a crown of ice before a red full moon",
    "back": "a symmetrical ornament of a crescent moon and stars",
    "day": "a mountain village with tiled roofs in the morning sun",
    "night": "a mountain village with lit windows under a full moon",
}
_COMPOSITIONS = {
    "personality": "Head-and-shoulders portrait of {}, centred, on a plain background.",
    "role": "Upright playing-card art of {}, centred.",
    "backdrop": "Wide landscape of {}, with no people.",
}

STYLE_QUESTION = (
    "Describe only the visual style of this picture: medium, line, palette, light and mood, not its subject. "
    "Answer with one sentence that can be added to a prompt for an image generator."
)
_FIELD_PATTERN = re.compile(r'"(suitable|alt|reason)"\s*[:：]\s*(?:"([^"]*)"|(true|false))', re.IGNORECASE)


class Verdict(NamedTuple):
    """`suitable` is None when the model described the picture but did not judge it."""

    suitable: bool | None
    alt_text: str
    reason: str


def build_subject_prompt(slot: Slot, seed: str) -> str:
    if slot.kind == SlotKind.PLAYER:
        return _COMPOSITIONS["personality"].format(f"a friendly {get_player_animal(seed)} in village clothes")
    return _COMPOSITIONS[slot.kind].format(_SUBJECTS[slot.key])


def append_style(subject: str, style: str) -> str:
    return f"{subject} {style}".strip()


def build_description_question(language: str) -> str:
    return f"Describe this picture in two or three sentences, in {get_language_info(language)['name']}."


def build_check_question(prompt: str, language: str) -> str:
    return (
        f"This picture was drawn for a family game from the request {json.dumps(prompt, ensure_ascii=False)}. "
        "It is suitable if it shows what was requested, with no gore, nudity, deformity or garbled lettering; "
        'ignore a small watermark. Answer with JSON only: {"suitable": true or false, '
        '"alt": "one short sentence describing it for someone who cannot see it", "reason": "why not, if unsuitable"}. '
        f"Write the sentences in {get_language_info(language)['name']}."
    )


def parse_verdict(answer: str) -> Verdict:
    """Parse leniently: small models return JSON inside code fences or prose, invalid JSON, or only prose."""
    if (fields := _extract_fields(answer)) is None:
        return Verdict(None, answer, "")
    suitable = {"true": True, "false": False}.get(str(fields.get("suitable")).lower())
    return Verdict(suitable, str(fields.get("alt") or ""), str(fields.get("reason") or ""))


def _extract_fields(answer: str) -> dict[str, Any] | None:
    if match := re.search(r"\{.*\}", answer, re.DOTALL):
        with suppress(ValueError, RecursionError):
            return json.loads(match.group())
    return {name: text or literal for name, text, literal in _FIELD_PATTERN.findall(answer)} or None
