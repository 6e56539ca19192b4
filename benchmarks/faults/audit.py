"""Compares the database with what the agents sent and received. Each check yields its problems."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from django.db.models import Count

from benchmarks.faults.agents import SeatLog
from benchmarks.faults.scenarios import RoomLog
from league.accounts.models import Account
from league.ratings.models import Change, Result, Standing
from league.rooms.models import Message, Room, RoomTable
from league.tables import step_log
from league.tables.game_types import get_game_type
from league.tables.live.commands import strip_move_ids
from league.tables.models import Game, Seat, Step
from league.tables.selectors import iterate_replay
from league.tables.snapshot import load_stored_snapshot
from werewolf.knowledge.eligibility import list_admitted_games
from werewolf.knowledge.models import KnowledgeBase, Review
from werewolf.web.models import Vote

FINISHED = Game.objects.filter(status=Game.Status.FINISHED)


def count_finished_games() -> dict[str, int]:
    games = FINISHED.annotate(seat_count=Count("seats")).values_list("kind", "seat_count")
    return Counter(f"{kind}_games_of_{seat_count}" for kind, seat_count in games)


def audit_database(seat_logs: list[SeatLog], room_logs: list[RoomLog]) -> list[str]:
    games = {str(game.id): game for game in Game.objects.all()}
    played_ids = {seat_log.game_id for seat_log in seat_logs}
    problems = [f"Game {game_id} was played but is not stored" for game_id in played_ids - games.keys()]
    problems += [f"Game {game_id} is stored but was never played" for game_id in games.keys() - played_ids]
    problems += [f"{game} is stuck or faulted: {game.fault}" for game in Game.objects.exclude(pk__in=FINISHED)]
    for seat_log in seat_logs:
        if seat_log.game_id in games:
            problems += _check_moves(games[seat_log.game_id], seat_log)
    checks = (_check_bots(), _check_rooms(room_logs), _check_ballots(), _check_ratings(), _check_reviews())
    return [*problems, *chain(*checks)]


def _check_moves(game: Game, seat_log: SeatLog) -> Iterator[str]:
    label, stored = f"{game}, seat {seat_log.seat}", Counter()
    game_type = get_game_type(game)
    match = game_type.create_match(game)
    try:
        for entry in iterate_replay(game, match):
            if entry.seat == seat_log.seat and entry.action in ("move", "forced", "timeout"):
                turn_id = match.turns[entry.seat].id
                stored[turn_id] += 1
                sent_move = strip_move_ids(seat_log.sent.get(turn_id, {}))
                is_sent = entry.data and sent_move and game_type.is_same_move(match, entry.data, sent_move)
                if entry.action != "forced" and not is_sent:
                    yield f"{label}: turn {turn_id} holds a {entry.action} that was never sent"
    except Exception as error:
        yield f"{label}: the log does not replay ({error!r})"
    if bad_turn_ids := [turn_id for turn_id in seat_log.acknowledged if stored[turn_id] != 1]:
        yield f"{label}: the acknowledged moves of turns {bad_turn_ids} are lost or doubled"
    if game.over and load_stored_snapshot(game).get_view(seat_log.seat)["events"] != seat_log.events:
        yield f"{label}: the events shown are not the events stored"


def _check_bots() -> Iterator[str]:
    """A bot's turn times out only if the bot raises an exception or its move is illegal."""
    bot_seats = set(Seat.objects.exclude(bot="").values_list("game", "number"))
    for game_id, seat in bot_seats.intersection(Step.objects.filter(action="timeout").values_list("game", "seat")):
        yield f"Game {game_id}, seat {seat}: the AI failed to move"


def _check_rooms(room_logs: list[RoomLog]) -> Iterator[str]:
    for room_log in room_logs:
        label, room = f"The room of {room_log.game_ids[0]}", Room.objects.filter(tables__game=room_log.game_ids[0])
        tables = RoomTable.objects.filter(room__in=room).order_by("number")
        if [str(table.game_id) for table in tables] != room_log.game_ids:
            yield f"{label}: its rematches are not each stored once"
        for table in tables:
            guest_seats = Seat.objects.filter(game=table.game_id, player__account__is_guest=True)
            if sorted(guest_seats.values_list("player__name", flat=True)) != sorted(room_log.guest_names):
                yield f"{label}: its guests are not each seated once at {table}"
        messages = Message.objects.filter(table__in=tables).order_by("pk")
        if list(messages.values_list("text", flat=True)) != room_log.messages:
            yield f"{label}: its messages are not each stored once"
    if Account.objects.filter(is_guest=True).count() != sum(len(room_log.guest_names) for room_log in room_logs):
        yield "There is not one account for each guest"


def _check_ballots() -> Iterator[str]:
    for game in FINISHED.filter(kind="werewolf"):
        polls = [
            event for entry in step_log.read_steps(game) for _, event in entry.events if event["kind"] == "ballots"
        ]
        if Vote.objects.filter(game=game).count() != sum(len(poll["votes"]) for poll in polls):
            yield f"{game}: its ballots are not each stored once"


def _check_ratings() -> Iterator[str]:
    rated = FINISHED.filter(rated=True)
    if Counter(Result.objects.values_list("game", flat=True)) != Counter(rated.values_list("pk", flat=True)):
        yield "The rated results are not the finished games"
    participations = set(
        Seat.objects.filter(game__in=rated).values_list("game__league", "game__kind", "player", "game")
    )
    if Change.objects.count() != len(participations):
        yield "There is not one change of rating for each player of each game"
    played = Counter(participation[:3] for participation in participations)
    standings = Standing.objects.filter(season=None).values_list("ladder__league", "ladder__kind", "player", "games")
    if {row[:3]: row[3] for row in standings} != dict(played):
        yield "The standings do not count each game once"


def _check_reviews() -> Iterator[str]:
    games = FINISHED.filter(kind="werewolf")
    for game in games.exclude(review__state=Review.State.DONE):
        yield f"{game} was not reviewed"
    for base in KnowledgeBase.objects.all():
        learned = base.games - base.generations.get(number=0).games
        if learned != (played := list_admitted_games(base.pk).count()):
            yield f"The AI of {base} learned from {learned} games, not from {played}"
