"""A league's Werewolf settings: rules, clocks and the lineup of AI players."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.errors import ServiceError
from league.leagues.models import League
from league.tables.payloads import JsonObject
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import DEFAULT_BOARD, MAX_SEATS, Board, Options, list_boards, text
from werewolf.web.lineup import LEAGUE_AI, list_unavailable_models, validate_bot_name
from werewolf.web.option_fields import create_option_field, read_option_fields

CLOCK_SETTING_NAMES = ("timeout", "nudge", "cap", "strikes", "solo", "bot_delay")
PAUSE_SETTING_NAMES = ("night_pause", "death_pause")
# The setting for each of the engine's pause names.
WINDOW_SETTING_NAMES = {"hunt": "pack_window", "night": "night_window", "death": "death_window"}


def _create_seconds_field(
    label: Any, initial: float, minimum: float, maximum: float, help_text: Any = ""
) -> forms.FloatField:
    return forms.FloatField(label=label, initial=initial, min_value=minimum, max_value=maximum, help_text=help_text)


def _list_board_choices() -> list[tuple[str, str]]:
    return [(board.id, text.get_board_text(board, get_page_language())["name"]) for board in list_boards()]


class LeagueSettingsForm(forms.Form):
    rated_boards = forms.MultipleChoiceField(
        label=_("Rated boards"),
        initial=[DEFAULT_BOARD.id],
        choices=_list_board_choices,
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("Games on any other board are practice."),
    )
    preset = forms.ChoiceField(
        label=_("Rules"),
        initial="classic",
        choices=[("classic", _("Classic")), ("club", _("Club"))],
        help_text=_("Club adds tie speeches, last words and self-destruct, and the tied do not vote."),
    )
    sheriff = forms.BooleanField(
        label=_("Elect a sheriff"), initial=True, required=False, help_text=_("Boards under nine seats have none.")
    )
    wolves_win_on_majority = forms.BooleanField(
        label=_("Wolves also win by outnumbering the rest"), initial=False, required=False
    )
    witch_self_save = create_option_field("witch_self_save")
    protected_and_saved_dies = create_option_field("protected_and_saved_dies")
    win_condition = create_option_field("win_condition")
    lineup = forms.CharField(
        label=_("AI line-up"),
        initial=LEAGUE_AI,
        max_length=500,
        help_text=_(
            "Who fills the AI seats, in turn, separated by commas: league (this league's own AI, which learns),"
            " builtin, blank, textbook, random or llm:NAME. A game with blank, textbook or random in it is practice."
        ),
    )
    remember_regulars = forms.BooleanField(
        label=_("The AI remembers regulars"),
        initial=True,
        required=False,
        help_text=_("It learns each player's habits from rated games, weighs them, and mentions them at the table."),
    )
    timeout = _create_seconds_field(_("Seconds for a turn"), 180, 1, 3600)
    nudge = _create_seconds_field(_("Seconds before a reminder"), 60, 1, 3600)
    cap = _create_seconds_field(
        _("Most seconds for a turn"), 600, 1, 7200, _("A player who is typing gets more time, up to this.")
    )
    strikes = forms.IntegerField(
        label=_("Timeouts in a row before the AI takes a seat"), initial=2, min_value=1, max_value=10
    )
    solo = _create_seconds_field(
        _("Seconds to wait for a table's only person"), 86_400, 0, 604_800, _("0 gives them the usual clock.")
    )
    bot_delay = _create_seconds_field(_("Seconds between AI speeches"), 1, 0, 10)
    night_pause = _create_seconds_field(
        _("Shortest night, in seconds"),
        7,
        0,
        120,
        _("For a table with one person. 0 also turns off the windows below, so a night's length can tell who acts."),
    )
    death_pause = _create_seconds_field(_("Shortest pause after a death, in seconds"), 2.5, 0, 60)
    pack_window = _create_seconds_field(
        _("Seconds for the wolves, the seer and the guard"),
        60,
        3,
        600,
        _("With two or more people or agents, each of these windows always lasts its full length."),
    )
    night_window = _create_seconds_field(_("Seconds for the witch"), 20, 3, 600)
    death_window = _create_seconds_field(_("Seconds for a shot after each death"), 20, 3, 600)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._unavailable_models = list_unavailable_models(parse_lineup(self.initial.get("lineup", "")))
        if names := ", ".join(self._unavailable_models):
            note = _("The league's AI sits in for %(names)s, which is switched off or deleted.") % {"names": names}
            self.fields["lineup"].help_text = f"{note} {self.fields['lineup'].help_text}"

    def clean_lineup(self) -> str:
        names = parse_lineup(self.cleaned_data["lineup"])
        if not 1 <= len(names) <= MAX_SEATS:
            raise forms.ValidationError(_("Name between one and twelve players."))
        for name in names:
            try:
                if name not in self._unavailable_models:
                    validate_bot_name(name)
            except ServiceError as error:
                raise forms.ValidationError(str(error)) from error
        return ", ".join(names)


def parse_lineup(lineup: str) -> list[str]:
    return lineup.replace("，", " ").replace(",", " ").split()


def get_league_settings(league: League) -> JsonObject:
    defaults = {name: field.initial for name, field in LeagueSettingsForm.base_fields.items()}
    return defaults | league.game_settings.get("werewolf", {})


def get_league_rule_options(league: League, board: Board = DEFAULT_BOARD) -> Options:
    """Return the rule options under which the league's tables on `board` are rated."""
    settings = get_league_settings(league)
    overrides = {
        "sheriff": settings["sheriff"] and board.options.sheriff,
        "wolves_win_on_majority": settings["wolves_win_on_majority"] or board.options.wolves_win_on_majority,
        **read_option_fields(settings),
    }
    return Options.parse(overrides, board.parse_options(settings["preset"]))


def is_rated_board(league: League, board: Board) -> bool:
    return board.id in get_league_settings(league)["rated_boards"]


def has_league_rules(league: League, board: Board, rules: Options) -> bool:
    """Options that make no difference on `board` are ignored."""
    league_rules = get_league_rule_options(league, board)
    is_unchanged = all(getattr(rules, name) == getattr(league_rules, name) for name in board.option_names)
    return is_unchanged and is_rated_board(league, board)
