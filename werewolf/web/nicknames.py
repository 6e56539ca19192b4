"""Display names of AI seats. One AI player can fill several seats, so each is named after its portrait's animal."""

from collections.abc import Sequence

from django.utils.translation import gettext_noop

from league.tables.models import Game, Seat

FIXED_PLAYER_NAMES = {
    "builtin": gettext_noop("Moontable AI"),
    "blank": gettext_noop("Blank AI"),
    "textbook": gettext_noop("Textbook"),
    "random": gettext_noop("Random"),
}
# By game language and personality. Speeches refer to seats by these names, so they do not follow the page's language.
NICKNAMES = {
    "en": {
        "wary": "Rabbit",
        "pushy": "Ox",
        "terse": "Bear",
        "joking": "Monkey",
        "analytical": "Owl",
        "emotional": "Deer",
        "evasive": "Raccoon",
        "earnest": "Dog",
        "team-minded": "Sheep",
        "veteran": "Walrus",
        "novice": "Hedgehog",
        "poetic": "Crane",
    },
    "zh": {
        "wary": "兔子",
        "pushy": "老牛",
        "terse": "大熊",
        "joking": "猴子",
        "analytical": "猫头鹰",
        "emotional": "小鹿",
        "evasive": "浣熊",
        "earnest": "小狗",
        "team-minded": "绵羊",
        "veteran": "海象",
        "novice": "刺猬",
        "poetic": "仙鹤",
    },
}


def list_nicknames() -> list[str]:
    """Return every nickname in every language."""
    return [nickname for nicknames in NICKNAMES.values() for nickname in nicknames.values()]


def get_nicknames(game: Game, seats: Sequence[Seat]) -> dict[int, str]:
    """Return each AI seat's nickname. It includes the seat number if an account in `seats` has that name."""
    account_names = {str(seat.player).casefold() for seat in seats if seat.player and not seat.bot}
    nicknames = {seat.number: NICKNAMES[game.language][seat.personality] for seat in seats if seat.personality}
    return {
        number: f"{nickname} {number}" if nickname.casefold() in account_names else nickname
        for number, nickname in nicknames.items()
    }


def get_display_names(game: Game) -> dict[str, str]:
    """Return the name of each taken seat, by seat number."""
    seats = list(game.seats.select_related("player").order_by("number"))
    nicknames = get_nicknames(game, seats)
    return {str(seat.number): nicknames.get(seat.number) or str(seat.player) for seat in seats if seat.player}
