"""REST serializers. `MatchRequestSerializer` also validates matches created from the HTML form."""

from rest_framework import serializers

from bidding.rules.board import GUEST, HOST
from bidding.rules.options import OPTION_RANGES, PROFILES
from league.leagues.models import OPEN_SLUG
from league.rest import StrictSerializer
from league.tables.models import Game, Seat


def _create_option_field(name: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=OPTION_RANGES[name][0], max_value=OPTION_RANGES[name][-1], required=False)


class MatchRequestSerializer(StrictSerializer):
    league = serializers.CharField(default=OPEN_SLUG, max_length=50)
    bot = serializers.CharField(
        required=False, max_length=120, help_text="Play at once, as the guest, against a strategy such as `master`."
    )
    opponent = serializers.CharField(
        required=False, max_length=150, help_text="Challenge this account. With no `bot` either, anyone may accept."
    )
    side = serializers.ChoiceField([HOST, GUEST], required=False, help_text="Yours. Default: host, but for a bot.")
    profile = serializers.ChoiceField(list(PROFILES), required=False, help_text="Default: the league's.")
    total_points = _create_option_field("total_points")
    total_rounds = _create_option_field("total_rounds")
    min_think_seconds = _create_option_field("min_think_seconds")
    max_think_seconds = _create_option_field("max_think_seconds")
    rated = serializers.BooleanField(
        default=True, help_text="Only the league's own size and clocks are rated, and no bot but `master`."
    )

    def validate(self, attrs: dict) -> dict:
        if "bot" in attrs and ("opponent" in attrs or attrs.get("side") == HOST):
            raise serializers.ValidationError(
                "`bot` cannot be combined with `opponent` or `side=host`: a bot is always the host."
            )
        return attrs


class MatchQuerySerializer(serializers.Serializer):
    league = serializers.CharField(default=OPEN_SLUG, max_length=50)
    status = serializers.ChoiceField(Game.Status.values, required=False, help_text="`waiting` lists the offers.")
    mine = serializers.BooleanField(default=False, help_text="Only where you sit, or are challenged.")


class MoveRequestSerializer(serializers.Serializer):
    """A wire message with its `turn`. The rules check it, not this."""

    action = serializers.ChoiceField(["commit", "reveal", "commit_early", "forfeit"])
    turn = serializers.IntegerField(required=False, help_text="Needed by `commit` and `reveal`.")
    round = serializers.IntegerField(required=False)
    hash = serializers.CharField(required=False, help_text='SHA-256 of "{bid}:{nonce}", in lowercase hex.')
    bid = serializers.IntegerField(required=False)
    nonce = serializers.CharField(required=False, help_text="16 to 64 lowercase hex digits.")


class BiddingSeatSerializer(serializers.ModelSerializer):
    number = serializers.IntegerField(min_value=1)  # The column's own range differs between databases.
    name = serializers.CharField(source="player.name", default=None, allow_null=True)
    score = serializers.IntegerField(source="stats.score", default=None, allow_null=True)

    class Meta:
        model = Seat
        fields = ["number", "name", "result", "score"]


class MatchListingSerializer(serializers.ModelSerializer):
    rules = serializers.DictField(source="options.rules", child=serializers.IntegerField())
    challenged = serializers.IntegerField(source="options.challenged", allow_null=True, help_text="A player's id.")
    seats = BiddingSeatSerializer(many=True)

    class Meta:
        model = Game
        fields = ["id", "status", "rated", "winner", "created_at", "ended_at", "rules", "challenged", "seats"]
