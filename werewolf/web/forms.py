"""The form on the "new table" page."""

from functools import cached_property
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from league.leagues.models import League
from league.leagues.selectors import get_default_table_language
from werewolf.knowledge.selectors import get_page_language
from werewolf.llm.seat_fields import build_seat_fields, get_chosen_players
from werewolf.rules import DEFAULT_BOARD, MAX_SEATS, list_boards, list_roles, load_board, text
from werewolf.rules.boards import CUSTOM_BOARD_ID
from werewolf.rules.options import OPTION_VALUES
from werewolf.web.descriptions import BoardGroup, list_board_groups
from werewolf.web.league_settings import get_league_rule_options, is_rated_board
from werewolf.web.option_fields import BOARD_OPTION_NAMES, create_option_field, read_option_fields

CHECKBOX_OPTION_NAMES = tuple(name for name in OPTION_VALUES if name not in BOARD_OPTION_NAMES)


def _list_board_choices() -> list[tuple[str, Any]]:
    choices = [(board.id, text.get_board_text(board, get_page_language())["name"]) for board in list_boards()]
    return [*choices, (CUSTOM_BOARD_ID, _("My own roles"))]


def _list_option_choices() -> list[tuple[str, str]]:
    return [(name, text.get_option_name(name, get_page_language())) for name in CHECKBOX_OPTION_NAMES]


def _list_role_choices() -> list[tuple[str, Any]]:
    choices = [(role.key, role.get_text(get_page_language()).name) for role in list_roles()]
    return [("", _("Dealt at random")), *choices]


def _build_count_fields() -> dict[str, forms.Field]:
    return {
        f"count_{role.key}": forms.IntegerField(
            label=role.get_text(get_page_language()).name,
            initial=DEFAULT_BOARD.counts.get(role.key, 0),
            min_value=0,
            max_value=1 if role.is_unique else MAX_SEATS,
            required=False,
        )
        for role in list_roles()
    }


class TableForm(forms.Form):
    board = forms.ChoiceField(
        label=_("Board"),
        choices=_list_board_choices,
        widget=forms.RadioSelect,
        initial=DEFAULT_BOARD.id,
        required=False,
    )
    open_seats = forms.TypedChoiceField(
        label=_("Seats for other people"),
        help_text=_("You get a link to send them. The AI takes the remaining seats."),
        choices=[(count, count) for count in range(MAX_SEATS + 1)],
        coerce=int,
        initial=1,
    )
    language = forms.ChoiceField(label=_("Language at the table"), choices=[("en", "English"), ("zh", "中文")])
    rules = forms.ChoiceField(
        label=_("Rules"),
        help_text=_("A table that changes the league's rules is not rated."),
        widget=forms.RadioSelect,
        initial="league",
        choices=[
            ("league", _("The league's rules")),
            ("classic", _("Classic")),
            ("club", _("Club: tie speeches, last words and self-destruct")),
            ("custom", _("My own choice")),
        ],
    )
    options = forms.MultipleChoiceField(
        label=_("Options"), choices=_list_option_choices, widget=forms.CheckboxSelectMultiple, required=False
    )
    witch_self_save = create_option_field("witch_self_save")
    protected_and_saved_dies = create_option_field("protected_and_saved_dies")
    win_condition = create_option_field("win_condition")
    role = forms.ChoiceField(
        label=_("My role"),
        help_text=_("Choosing one makes the game practice."),
        choices=_list_role_choices,
        required=False,
    )
    spoken = forms.BooleanField(
        label=_("In one room"),
        help_text=_("People speak aloud, and the site is the judge. Each person needs a phone."),
        required=False,
    )
    practice = forms.BooleanField(label=_("Practice game"), help_text=_("Nobody's rating changes."), required=False)
    watch = forms.BooleanField(label=_("I only watch"), help_text=_("The AI takes your seat too."), required=False)

    def __init__(self, league: League, data: Any = None) -> None:
        self.league = league
        league_rules = get_league_rule_options(league)
        initial = {
            "language": get_default_table_language(league),
            "options": [name for name in CHECKBOX_OPTION_NAMES if getattr(league_rules, name)],
        }
        super().__init__(data, initial=initial, label_suffix="")
        self.table_choices = [self[name] for name in self.fields if name != "board"]
        count_fields, seat_fields = _build_count_fields(), build_seat_fields()
        self.fields |= count_fields | seat_fields
        self.count_fields = [self[name] for name in count_fields]
        self.seat_choices = [self[name] for name in seat_fields]

    @property
    def selected_board_id(self) -> str:
        return self["board"].value() or DEFAULT_BOARD.id

    @cached_property
    def board_groups(self) -> list[BoardGroup]:
        groups = list_board_groups(get_page_language())
        for group in groups:
            for description in group["boards"]:
                board = load_board(description["id"])
                description["is_rated"] = is_rated_board(self.league, board)
                description["rules"] = get_league_rule_options(self.league, board).to_dict()
        return groups

    def get_table_fields(self) -> dict[str, Any]:
        """Return the cleaned data as keyword arguments for `create_table`."""
        data = self.cleaned_data
        custom_board = {"roles": {role.key: data[f"count_{role.key}"] or 0 for role in list_roles()}}
        custom_rules = {name: name in data["options"] for name in CHECKBOX_OPTION_NAMES} | read_option_fields(data)
        return {
            "league": self.league.slug,
            "board": custom_board if data["board"] == CUSTOM_BOARD_ID else data["board"] or None,
            "role": data["role"] or None,
            "open_seats": data["open_seats"],
            "language": data["language"],
            "rules": {"league": {}, "custom": custom_rules}.get(data["rules"], data["rules"]),
            "players": get_chosen_players(data),
            "spoken": data["spoken"],
            "rated": not data["practice"],
            **({"human_seat": 0} if data["watch"] else {}),
        }
