"""Serializers for Werewolf requests. The pages, REST and MCP all validate new tables with `TableRequest`."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from league.leagues.models import OPEN_SLUG
from league.openapi import make_schema_reference
from league.rest import StrictSerializer
from league.tables.services import MAX_REASON_LENGTH
from werewolf.rules import MAX_SEATS, PRESETS, list_boards, list_roles
from werewolf.rules.moves import MAX_TEXT

LANGUAGE_ALIASES = {"en": "en", "zh": "zh", "zh-hans": "zh", "zh-cn": "zh"}


def get_role_aliases() -> dict[str, str]:
    """Map each registered role's key and its names in all languages to its key."""
    return {
        name.lower(): role.key
        for role in list_roles()
        for name in (role.key, *(role_text.name for role_text in role.text.values()))
    }


class AliasedChoiceField(serializers.ChoiceField):
    """A choice field that accepts the keys of `aliases`, case-insensitively. The schema lists only their values."""

    def __init__(self, aliases: dict[str, str] | Callable[[], dict[str, str]], **options: Any) -> None:
        aliases = aliases() if callable(aliases) else aliases  # Each serializer instance constructs its fields again.
        super().__init__(list(dict.fromkeys(aliases.values())), required=False, **options)
        self.aliases = aliases
        message = f"Must be one of: {', '.join(self.choices)}."
        self.error_messages = {**self.error_messages, "invalid_choice": message}

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(self.aliases.get(data.lower(), "") if isinstance(data, str) else "")


@extend_schema_field(
    {"anyOf": [{"type": "string", "enum": list(PRESETS)}, make_schema_reference("WerewolfRuleChanges")]}
)
class RulesField(serializers.JSONField):
    """Validated later by `Options.parse`, which needs the league's rules as defaults."""


@extend_schema_field(
    {
        "anyOf": [
            {"type": "string", "examples": [board.id for board in list_boards()]},
            make_schema_reference("WerewolfCustomBoard"),
        ]
    }
)
class BoardField(serializers.JSONField):
    """Validated later by `load_board`."""


class TableRequest(StrictSerializer):
    league = serializers.CharField(default=OPEN_SLUG, max_length=50)
    board = BoardField(required=False, help_text="A board's id, or custom counts. Default: `standard-9`.")
    role = AliasedChoiceField(get_role_aliases, help_text="Your role, for practice. It makes the table unrated.")
    human_seat = serializers.IntegerField(
        min_value=0, max_value=MAX_SEATS, required=False, help_text="Your seat. Left out: a random one. 0: none."
    )
    open_seats = serializers.IntegerField(
        min_value=0, max_value=MAX_SEATS, default=0, help_text="Seats for others. The game starts when all are taken."
    )
    follow_head_count = serializers.BooleanField(
        default=False, help_text="Every other seat is open, the board grows as people join, and the host starts."
    )
    language = AliasedChoiceField(LANGUAGE_ALIASES, help_text="Default: the league's.")
    rules = RulesField(required=False, help_text="`classic`, `club`, or the options that differ from the league's.")
    rated = serializers.BooleanField(
        default=True, help_text="A table is rated only with the league's own boards, rules and AI line-up."
    )
    pace = serializers.ChoiceField(
        ["normal", "instant"], default="normal", help_text="`instant` drops the pauses. It allows one person at most."
    )
    spoken = serializers.BooleanField(
        default=False, help_text="The people share a room and speak aloud. It needs the `normal` pace."
    )
    players = serializers.DictField(
        child=serializers.CharField(max_length=100),
        required=False,
        help_text='AI players for particular seats, such as `{"3": "textbook"}`. They make the table unrated.',
    )

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if fields["follow_head_count"] and any(map(fields.get, ["open_seats", "players", "role"])):
            raise serializers.ValidationError("`follow_head_count` excludes `open_seats`, `players` and `role`.")
        return fields

    def validate_spoken(self, spoken: bool) -> bool:
        if spoken and self.initial_data.get("pace") == "instant":
            raise serializers.ValidationError(_("A spoken table needs the `normal` pace."))
        return spoken

    def validate_players(self, players: dict[str, str]) -> dict[int, Any]:
        if not players.keys() <= set(map(str, range(1, MAX_SEATS + 1))):
            raise serializers.ValidationError(
                _("Keys must be seat numbers from 1 to %(limit)d.") % {"limit": MAX_SEATS}
            )
        return {int(seat): name for seat, name in players.items()}


class AbortRequest(StrictSerializer):
    reason = serializers.CharField(default="", allow_blank=True, max_length=MAX_REASON_LENGTH)


class ClaimsRequest(StrictSerializer):
    text = serializers.CharField(allow_blank=True, max_length=MAX_TEXT)
    seat = serializers.IntegerField(min_value=1, max_value=MAX_SEATS)
    game = serializers.UUIDField(required=False, help_text="A game whose board and names apply. Default: `standard-9`.")


class RulesQuery(StrictSerializer):
    role = AliasedChoiceField(get_role_aliases, help_text="Only this role's rules.")
    language = AliasedChoiceField(LANGUAGE_ALIASES, help_text="Default: the table's, or else the request's.")


class PresetRulesQuery(RulesQuery):
    preset = serializers.ChoiceField(list(PRESETS), default="classic")
    board = serializers.CharField(
        required=False, help_text="A board's id. Default: `standard-9`, or the smallest board that has `role`."
    )
