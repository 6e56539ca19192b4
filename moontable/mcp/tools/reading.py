"""Read-only tools for a game's status and rules."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpRequest
from pydantic import Field

from league.accounts.authentication import get_request_account
from league.accounts.models import Account
from league.errors import Forbidden
from league.moderation.services import IdentityRow, get_identity_table
from league.tables.models import Game
from league.tables.payloads import JsonObject
from moontable.mcp.arguments import Arguments
from moontable.mcp.registry import register_tool
from moontable.mcp.tools.playing import BOARD_IDS, GameArguments, get_full_view
from werewolf.knowledge.report_types import ReviewReport
from werewolf.knowledge.reports import build_review_report
from werewolf.rules import list_roles
from werewolf.web.payloads import RulesText
from werewolf.web.rule_explanations import explain_rules
from werewolf.web.selectors import get_visible_table

ROLE_KEYS = ", ".join(role.key for role in list_roles())


class StatusArguments(GameArguments):
    full_review: bool = Field(False, description="Every decision of every seat, not only the weightiest. It is long.")
    identities: bool | None = Field(
        None, description="Operators: true asks for the identity table even at a table that you host; false omits it."
    )


@register_tool(read_only=True)
def werewolf_status(request: HttpRequest, arguments: StatusArguments) -> JsonObject:
    """Your whole view of a game at once, with every event that you may see. Use it to catch up or to report.

    `review` is null until a moment after the game has finished. Then it has the turning point, the best player, what
    the league's AI learned, and each seat's role and weightiest decisions.
    `identities`, every seat's player and role, is null except for operators. While the game runs it takes a permission
    of its own and no seat at the table, and every look is logged. Never pass it on to a player.
    """
    game = get_visible_table(request.user, arguments.game_id)
    review = build_review_report(game)
    return get_full_view(request, game.id) | {
        "review": review and (review if arguments.full_review else _summarize_review(review)),
        "identities": _get_identities(get_request_account(request), game, arguments.identities),
    }


def _get_identities(account: Account, game: Game, requested: bool | None) -> list[IdentityRow] | None:
    """A host's tool results are often visible to its player, so a host gets identities only if `requested`."""
    if requested:
        return get_identity_table(account, game)
    hosts_people = game.host_id == account.pk and not game.over and game.seats.filter(bot="").exists()
    if requested is None and not hosts_people:
        with suppress(Forbidden):
            return get_identity_table(account, game)
    return None


def _summarize_review(review: ReviewReport) -> JsonObject:
    seats = [
        {
            "seat": seat["seat"],
            "role": seat["role"],
            "own_review": seat["own_review"],
            "decisions": [
                {"when": decision["when"], "did": decision["did"], "verdict_text": decision["verdict_text"]}
                for decision in (seat["decisions"][index] for index in seat["mattered_most"])
            ],
        }
        for seat in review["seats"]
    ]
    return {name: value for name, value in review.items() if name != "suspicion"} | {"seats": seats}


class RuleArguments(Arguments):
    game_id: UUID | None = Field(None, description="The table whose rules you want. Left out: the classic rules.")
    board: str | None = Field(None, description=f"Instead of `game_id`, a board: {BOARD_IDS}.")
    role: str | None = Field(None, description=f"Only this role's rules: {ROLE_KEYS}.")
    language: str | None = Field(None, description="`en` or `zh`. Default: the table's.")


@register_tool(read_only=True)
def werewolf_ask_rule(request: HttpRequest, arguments: RuleArguments) -> RulesText:
    """The rules in words (`text`): a table's or a board's whole rules with its options, or those of one role.

    Read them before you play, and answer a person's questions from them, since Werewolf has many variants.
    """
    game = get_visible_table(request.user, arguments.game_id) if arguments.game_id else None
    return explain_rules(game, arguments.model_dump(exclude={"game_id"}, exclude_none=True))
