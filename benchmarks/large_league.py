"""Fills the league `open` with generated players and games, inserted directly into the database.

The rows match real play in shape and number; the ratings are random, and the games have no step log.
"""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from random import Random
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from league.accounts.models import Account, ApiToken, Player
from league.accounts.services import get_or_create_ai_player
from league.leagues.models import OPEN_SLUG, League, Membership
from league.ratings.models import BestPlayer, BestPlayerVote, Change, Ladder, Result, Season, Standing
from league.rooms.models import Member, Room, RoomTable
from league.tables.models import Game, Seat
from werewolf.knowledge.models import Admission, Remark, Review
from werewolf.llm.models import Call
from werewolf.regulars.models import Regular
from werewolf.web.services import create_table

HEAVY_PLAYER_NAME = "Player 0"
AI_KEY = "benchmark"
ROLES = ["wolf"] * 3 + ["seer", "witch", "hunter"] + ["villager"] * 3
SEAT_STATISTICS = json.dumps({"ballots": 3, "ballots_on_wolves": 2})
BATCH_SIZE = 5000
PLAYERS_PER_CLUB = 50
MODEL_CALLS_PER_GAME = 40
# Of this many games, one...
UNFINISHED_GAME_INTERVAL = 500  # is running, and one is waiting
HEAVY_PLAYER_INTERVAL = 20  # seats the heavy player
ROOM_INTERVAL = 5  # has a room
BEST_PLAYER_INTERVAL = 10  # has best-player votes
MODEL_INTERVAL = 50  # has model calls

# The fields that differ between the rows of each model, in the order of insertion.
VARYING_FIELDS: dict[type[Model], str] = {
    Game: "id host status winner created_at started_at ended_at",
    Seat: "id game number player owner bot role side result stats",
    Result: "id game",
    Change: "result player rating",
    Review: "game log_loss",
    Admission: "game",
    Room: "id game founder",
    RoomTable: "game room",
    Member: "room account",
    BestPlayerVote: "voter side seat",
    BestPlayer: "seat player side",
    Call: "game at",
    Remark: "game turn",
}


class LargeLeague:
    """It needs a new database. All games are in one season."""

    def __init__(self) -> None:
        self._rng = Random(1)
        self._league = League.objects.get(slug=OPEN_SLUG)
        self._ladder = Ladder.objects.create(league=self._league, kind="werewolf")
        self._starts_at = timezone.now() - timedelta(days=365)
        self._season = Season.objects.create(league=self._league, name="This year", starts_at=self._starts_at)
        self._ai = get_or_create_ai_player(AI_KEY, "Built-in AI")
        with transaction.atomic():  # A real table supplies `options` and `deal`, and is not kept.
            self._table = create_table(None, human_seat=0)
            transaction.set_rollback(True)
        self._players: list[Player] = []
        self._rows: defaultdict[type[Model], list[tuple[Any, ...]]] = defaultdict(list)

    @transaction.atomic
    def insert_players_and_games(self, player_count: int, game_count: int) -> None:
        self._add_players(player_count)
        self._add_standings([self._ai, *self._players])
        for index in range(game_count):
            self._add_game(index, timedelta(days=364) * (index / game_count))
            if (index + 1) % BATCH_SIZE == 0:
                self._insert_pending_rows()
        self._insert_pending_rows()
        with connection.cursor() as cursor:  # Explicit ids do not advance PostgreSQL's sequences.
            for statement in connection.ops.sequence_reset_sql(no_style(), list(VARYING_FIELDS)):
                cursor.execute(statement)

    def _add_players(self, count: int) -> None:
        names = [f"Player {number}" for number in range(count)]
        accounts = Account.objects.bulk_create(Account(username=n, name_key=n.lower(), name_skeleton=n) for n in names)
        self._players = Player.objects.bulk_create(Player(name=a.username, kind="person", account=a) for a in accounts)
        ApiToken.objects.bulk_create(ApiToken(account=account, digest=str(account.pk)) for account in accounts)
        Regular.objects.bulk_create(Regular(league=self._league, name_key=account.name_key) for account in accounts)
        Membership.objects.bulk_create(Membership(league=self._league, account=account) for account in accounts)
        owners = accounts[::PLAYERS_PER_CLUB]
        clubs = League.objects.bulk_create(
            League(slug=f"club-{index}", name=f"Club {index}", is_private=index % 2 == 0)
            for index in range(len(owners))
        )
        Membership.objects.bulk_create(
            Membership(league=club, account=owner, role="owner") for club, owner in zip(clubs, owners, strict=True)
        )

    def _add_standings(self, players: Iterable[Player]) -> None:
        Standing.objects.bulk_create(
            Standing(
                ladder=self._ladder,
                season=season,
                player=player,
                rating=self._rng.gauss(1500, 150),
                deviation=180,
                games=45,
                first_games=30,
                first_wins=self._rng.randint(5, 20),
                second_games=15,
                second_wins=self._rng.randint(5, 13),
                statistics={"ballots": 80, "ballots_on_wolves": self._rng.randint(30, 70)},
                form="".join(self._rng.choices("WL", k=10)),
                roles={role: [9, 4] for role in ROLES},
            )
            for player in players
            for season in (None, self._season)
        )

    def _add_game(self, index: int, offset: timedelta) -> None:
        """Add a game of one to nine people, with the AI player in the other seats."""
        rng, rows = self._rng, self._rows
        game = _to_database_value(Game, "id", uuid.UUID(int=rng.getrandbits(128)))
        timestamp = _to_database_value(Game, "ended_at", self._starts_at + offset)
        status = {2: "running", 3: "waiting"}.get(index % UNFINISHED_GAME_INTERVAL, "finished")
        winner = rng.choice(["village", "wolves"]) if status == "finished" else ""
        people = rng.sample(self._players[1:], rng.randint(1, len(ROLES)))
        if index % HEAVY_PLAYER_INTERVAL == 0:
            people[0] = self._players[0]
        host = people[0].account_id
        rows[Game].append((game, host, status, winner, timestamp, timestamp, timestamp if winner else None))

        lineup, first_seat = people + [self._ai] * (len(ROLES) - len(people)), index * len(ROLES) + 1
        roles = rng.sample(ROLES, len(ROLES))
        sides = ["wolves" if role == "wolf" else "village" for role in roles]
        for number, (player, role, side) in enumerate(zip(lineup, roles, sides, strict=True), 1):
            outcome = (
                (role, side, "won" if side == winner else "lost", SEAT_STATISTICS) if winner else ("", "", "", "{}")
            )
            bot = "builtin" if player is self._ai else ""
            rows[Seat].append((first_seat + number - 1, game, number, player.pk, player.account_id, bot, *outcome))
        if not winner:
            return

        rows[Result].append((index + 1, game))
        rows[Change] += [(index + 1, player.pk, rng.gauss(1500, 40)) for player in dict.fromkeys(lineup)]
        rows[Review].append((game, rng.random()))
        rows[Admission].append((game,))
        if index % ROOM_INTERVAL == 0:
            rows[Room].append((index + 1, game, host))
            rows[RoomTable].append((game, index + 1))
            rows[Member] += [(index + 1, player.account_id) for player in people]
        if index % BEST_PLAYER_INTERVAL == 1:
            rows[BestPlayerVote] += [(first_seat + voter, sides[0], first_seat) for voter in range(1, len(people))]
            rows[BestPlayer].append((first_seat, people[0].pk, sides[0]))
        if index % MODEL_INTERVAL == 0:
            rows[Call] += [(game, timestamp)] * MODEL_CALLS_PER_GAME
            rows[Remark] += [(game, turn) for turn in range(MODEL_CALLS_PER_GAME)]

    def _insert_pending_rows(self) -> None:
        call_counts = {"requests": 1, "prompt_tokens": 3000, "cached_tokens": 2000, "completion_tokens": 100}
        templates = [
            Game(kind="werewolf", league=self._league, rated=True, options=self._table.options, deal=self._table.deal),
            Result(ladder=self._ladder, season=self._season),
            Change(ladder=self._ladder, deviation=180, gain=7),
            Review(league=self._league, state=Review.State.DONE, generation=0),
            BestPlayer(ladder=self._ladder, season=self._season),
            Admission(is_admitted=True),
            Room(expires_at=self._starts_at),
            RoomTable(number=1),
            Call(league=self._league, seat=9, model="default", purpose="move", seconds=2, cost=0.001, **call_counts),
            Remark(seat=9, kind="reasoning", text="Seat 3 voted against the seer twice."),
        ]
        templates_by_model = {type(template): template for template in templates}
        for model, field_names in VARYING_FIELDS.items():
            _insert_rows(templates_by_model.get(model) or model(), field_names.split(), self._rows.pop(model, []))


def _to_database_value(model: type[Model], field: str, value: Any) -> Any:
    return model._meta.get_field(field).get_db_prep_save(value, connection)  # type: ignore[union-attr]


def _insert_rows(template: Model, varying_fields: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert copies of `template` that differ in `varying_fields`. The ORM would take minutes for a million rows."""
    fields = {field.name: field for field in template._meta.concrete_fields}
    fixed_fields = [field for name, field in fields.items() if name not in varying_fields and not field.primary_key]
    values = [field.get_db_prep_save(getattr(template, field.attname), connection) for field in fixed_fields]
    columns = [f'"{field.column}"' for field in [*map(fields.__getitem__, varying_fields), *fixed_fields]]
    sql = f"INSERT INTO {template._meta.db_table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [(*row, *values) for row in rows])
