"""A private league with games in each status, and one account for each access level."""

from uuid import uuid4

from django.contrib.contenttypes.models import ContentType

from bidding.services import create_match
from league.accounts.services import create_account, create_agent, create_token
from league.leagues.services import create_ban, create_league, join_league, set_membership_role
from league.ratings.points.services import create_penalty
from league.ratings.services import create_season
from league.rooms.services.membership import join_table
from league.tables.models import Game
from tests.league.moderation.helpers import NONCE, WOLF_MESSAGE, create_half_revealed_match, send_wolf_message
from tests.league.ratings.entries import enter_game
from tests.tables import NO_PAUSES, create_finished_game, open_table, set_league_settings
from werewolf.knowledge.models import KnowledgeBase
from werewolf.knowledge.periodic_jobs import review_games
from werewolf.web.game_type import WEREWOLF

LEAGUE_SLUG, LEAGUE_NAME, SEASON_NAME = "lantern-club", "Paper Lantern Society", "Frost Season"
VISITORS = ("anonymous", "stranger", "member", "player", "moderator", "operator", "seated-operator")
OUTSIDERS = VISITORS[:2]
WOLF_ROLE_MARKERS = ('"pack":[1', '"role":"wolf"', "role-wolf", "role-highlighted")


class PrivateLeague:
    def __init__(self):
        accounts = {name: create_account(name, operator=name.endswith("operator")) for name in VISITORS[1:]}
        self.accounts = {"anonymous": None, **accounts}
        owner, player, seated_operator = create_account("owner"), accounts["player"], accounts["seated-operator"]
        self.league = league = create_league(LEAGUE_SLUG, LEAGUE_NAME, owner=owner, is_private=True, rates_instant=True)
        for name in ("member", "player", "moderator", "seated-operator"):
            join_league(league, accounts[name], league.invitation)
        set_membership_role(league, accounts["moderator"], "moderator", owner)
        create_ban(league, create_account("troll"), owner)
        create_season(league, owner, SEASON_NAME)
        set_league_settings(LEAGUE_SLUG, **NO_PAUSES, lineup="textbook")
        create_token(player)
        create_agent(player, "agent")

        self.games = {
            "finished": create_finished_game(player, league=LEAGUE_SLUG),
            "running": self._create_running_game(player, seated_operator),
            "waiting": open_table(player, league=LEAGUE_SLUG, open_seats=2),
            "match": create_half_revealed_match(player, seated_operator, league=LEAGUE_SLUG),
            "offer": create_match(player, {"league": LEAGUE_SLUG}),
        }
        self.entered_game = enter_game(league, owner, "A B C D E F", "wolves")
        self.penalty = create_penalty(league.seasons.get(), owner, WEREWOLF, "A", 1, "Late")
        review_games()
        self.url_arguments = self._build_url_arguments()

    def find_leaks(self, visitor, request_text, response_text):
        """Return the secrets in `response_text` that `visitor` may not know and that are not in `request_text`."""
        running = self.games["running"]
        secrets = [running.deal["salt"], running.deal["seed"], self.games["match"].deal["seed"]]
        if visitor != "player":
            secrets += [WOLF_MESSAGE, *WOLF_ROLE_MARKERS]
        if visitor not in ("player", "seated-operator"):
            secrets.append(NONCE)
        if visitor not in ("moderator", "operator", "seated-operator"):
            secrets.append(self.league.invitation)
        if visitor in OUTSIDERS:
            secrets += [LEAGUE_NAME, LEAGUE_SLUG, SEASON_NAME, *(game.pk.hex[:8] for game in self.games.values())]
        elif str(self.games["finished"].pk) in request_text:
            secrets = [secret for secret in secrets if secret not in WOLF_ROLE_MARKERS]
        return [secret for secret in secrets if secret in response_text and secret not in request_text]

    def _create_running_game(self, wolf, villager):
        game = open_table(wolf, league=LEAGUE_SLUG, human_seat=1, open_seats=1)
        roles = ["wolf", "wolf", "wolf", "seer", "witch", "hunter", "villager", "villager"]
        roles.insert(game.seats.get(player=None).number - 1, "villager")
        Game.objects.filter(pk=game.pk).update(deal={"roles": roles})
        join_table(villager, game)
        return send_wolf_message(game)

    def _build_url_arguments(self):
        """Return the URL arguments for each value of the `target` column in routes.txt."""
        league, player, running = {"slug": LEAGUE_SLUG}, self.accounts["player"], self.games["running"]
        return {
            "-": {},
            **{name: {"game_id": game.pk} for name, game in self.games.items()},
            "league": league,
            "rules": {**league, "kind": "werewolf"},
            "membership": {**league, "pk": self.league.memberships.get(account__username="member").pk},
            "ban": {**league, "pk": self.league.bans.get().pk},
            "season": {**league, "pk": self.league.seasons.get().pk},
            "result": {**league, "game_id": self.games["finished"].pk},
            "entry": {**league, "game_id": self.entered_game.pk},
            "penalty": {**league, "pk": self.penalty.pk},
            "player": {"pk": player.player.pk},
            "account": {"pk": player.pk},
            "agent": {"pk": player.agents.get().pk},
            "token": {"pk": player.tokens.get().pk},
            "picture": {"kind": "player", "key": player.player.pk, "size": 96},
            "bundle": {"entry_path": "site/site.js"},
            "no_link": {"secret": "unknown"},
            "no_code": {"code": "unknown"},
            "no_picture": {"picture_id": uuid4(), "size": "original"},
            "app": {"app_label": "tables"},
            "admin_game": {"object_id": running.pk},
            "shortcut": {"content_type_id": ContentType.objects.get_for_model(Game).pk, "object_id": running.pk},
            "base": {"pk": KnowledgeBase.objects.get(league=self.league).pk},
        }
