"""Werewolf's implementation of `GameType`."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.accounts.models import Account, Player
from league.bulk_writes import insert_rows, to_database_uuid
from league.rooms.selectors import get_room_code
from league.tables.clock import ClockSettings
from league.tables.game_types import Bot, BotCache, GameType, Outcome
from league.tables.models import Game, Seat
from league.tables.payloads import AddressedEvent
from werewolf import rules
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import text
from werewolf.rules.events import Event
from werewolf.rules.payloads import Move, View
from werewolf.web import admin_report, lineup, pauses, room_tables
from werewolf.web.errors import InstantWithPeople
from werewolf.web.league_settings import LeagueSettingsForm
from werewolf.web.models import Vote
from werewolf.web.nicknames import get_display_names
from werewolf.web.payloads import Deal
from werewolf.web.table_rules import get_board, get_board_view, get_rule_options, is_spoken

# This compiles many regular expressions, which most commands do not need.
lazy from werewolf.talk.annotations import annotate_speech, needs_parsing

ANNOTATION_FIELDS = ("claims", "questions", "answers")


class WerewolfGameType(GameType[Event, Move]):
    key = "werewolf"
    label = _("Werewolf")
    sides = {"village": _("Village"), "wolves": _("Wolves")}
    default_variant = rules.DEFAULT_BOARD.id
    table_route = "werewolf-table"
    replay_route = "werewolf-replay"
    lobby_template = "werewolf/lobby.html"
    room_links_template = "werewolf/room_links.html"
    settings_form = LeagueSettingsForm
    allows_secret_review = True
    secrets_description = _("Roles, night actions and the wolves' talk.")
    get_phase_name = staticmethod(admin_report.get_phase_name)
    get_identities = staticmethod(admin_report.get_identities)
    build_report_tables = staticmethod(admin_report.build_report_tables)
    list_variants = staticmethod(room_tables.list_variants)
    describe_variant = staticmethod(room_tables.describe_variant)
    apply_variant = staticmethod(room_tables.apply_variant)
    allows_rating = staticmethod(room_tables.allows_rating)
    prepare_rematch = staticmethod(room_tables.prepare_rematch)
    get_seat_names = staticmethod(get_display_names)

    # These are properties because a plug-in can register a role after this module is imported.
    @property
    def roles(self) -> Mapping[str, str]:  # type: ignore[override]
        return {role.key: role.get_text(get_page_language()).name for role in rules.list_roles()}

    @property
    def highlighted_roles(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset(role.key for role in rules.list_roles() if role.side == "wolves")

    def get_variant(self, game: Game) -> str:
        return get_board_view(game)["id"]

    def get_variant_label(self, variant: str) -> str:
        board = next((board for board in rules.list_boards() if board.id == variant), None)
        return text.get_board_text(board, get_page_language())["name"] if board else variant

    def validate_join(self, game: Game, account: Account, seats: Sequence[Seat]) -> None:
        is_restricted = game.options["pace"] == "instant" and not account.is_agent
        if is_restricted and game.seats.filter(player__kind=Player.Kind.PERSON).exists():
            raise InstantWithPeople

    def fill_seats_with_bots(self, game: Game, seats: Sequence[Seat]) -> None:
        """Also clear `game.rated` if the resulting line-up cannot be rated."""
        taken_seats = list(game.seats.exclude(player=None))
        used_personalities = {seat.personality for seat in taken_seats}
        lineup.assign_bots(game.league, game.options["generation"], seats, game.options["lineup"], used_personalities)
        game.rated &= lineup.can_rate_lineup([*taken_seats, *seats])

    def create_deal(self, game: Game) -> Deal:
        deck = list(get_board(game).deck)
        chosen_seat, chosen_role = game.deal.get("chosen_role", (0, ""))
        if chooser_id := game.deal.get("chooser"):
            chosen_seat = game.seats.filter(player=chooser_id).values_list("number", flat=True).first() or 0
        if chosen_seat:
            deck.remove(chosen_role)
        secrets.SystemRandom().shuffle(deck)
        if chosen_seat:
            deck.insert(chosen_seat - 1, chosen_role)
        deal: Deal = {"roles": deck, "salt": secrets.token_hex(16)}
        return deal | pauses.get_timing_fields(game)

    def create_match(self, game: Game) -> rules.Game:
        return rules.Game(
            get_rule_options(game),
            dict(enumerate(game.deal["roles"], 1)),
            rules.SeededChance(game.deal["seed"]),
            paced=any(game.options["pauses"].values()),
            board=get_board(game),
            windowed=self.is_windowed(game),
        )

    def is_windowed(self, game: Game) -> bool:
        return "windows" in game.deal

    def get_constant_fields(self, game: Game) -> Mapping[str, Any]:
        board = get_board_view(game)
        return {
            "board": board,
            "names": get_display_names(game),
            "room_code": get_room_code(game),
            "rules": get_rule_options(game).to_dict(),
            "windowed": self.is_windowed(game),
            "spoken": is_spoken(game),
            "pace": game.options["pace"],
            "deal_hash": compute_deal_hash(game.deal) if game.started_at else None,
            "role": None,
            "phase": "setup",
            "day": 0,
            "alive": list(range(1, sum(board["roles"].values()) + 1)),
            "sheriff": None,
            "winner": None,
            "waiting_for": [],
            "order": [],
            "out_of_turn": {},
        }

    def get_result_fields(self, game: Game) -> Mapping[str, Any]:
        return {"deal_salt": game.deal.get("salt") if game.status == Game.Status.FINISHED else None}

    def get_clock_settings(self, game: Game) -> ClockSettings:
        return ClockSettings.from_options(game.options["clocks"])

    def get_pause_seconds(self, game: Game, name: str, rng: Random) -> float:
        return pauses.compute_pause_seconds(game, name, rng)

    def is_speech(self, event: Event) -> bool:
        return event["kind"] in ("speech", "wolf_pick")

    def get_speech_label(self, event: Event) -> str:
        template = gettext("Day %(day)s") if event["kind"] == "speech" else gettext("Night %(day)s")
        return template % {"day": event["day"]}

    def create_bot(self, game: Game, seat: Seat, seed: int, cache: BotCache) -> Bot:
        return lineup.create_bot(game, seat, seed, cache)

    def is_slow_bot(self, seat: Seat) -> bool:
        return lineup.is_model_name(seat.bot)

    def is_out_of_turn(self, match: rules.Game, action: str) -> bool:
        return action in match.board.day_actions

    def is_turn_optional(self, match: rules.Game, action: str) -> bool:
        return action == "kill" and match.windowed

    def needs_preparation(self, move: Move) -> bool:
        return move["action"] == "speech" and any(move.get(name) is None for name in ANNOTATION_FIELDS)

    def is_preparation_slow(self, seat: int, move: Move, events: Sequence[Event]) -> bool:
        return needs_parsing(move, seat, events)

    def prepare_move(self, view: View, move: Move) -> Move:
        assert view["seat"] is not None
        return annotate_speech(move, view["seat"], view["board"], view["names"], view["events"])

    def reduce_move(self, match: rules.Game, move: Move) -> Move:
        return rules.reduce_move(move, match.board)

    def is_same_move(self, match: rules.Game, accepted_move: Move, move: Move) -> bool:
        """Ignore the annotations that `move` leaves out, which `prepare_move` added to `accepted_move`."""
        derived_fields = [name for name in ANNOTATION_FIELDS if move.get(name) is None]
        sent_fields = rules.reduce_move(accepted_move, match.board).items()
        return self.reduce_move(match, move) == {
            name: value for name, value in sent_fields if name not in derived_fields
        }

    def get_forced_move(self, match: rules.Game, seat: int) -> Move | None:
        is_unarmed = match.turns[seat].actions == {"hunter": {"targets": [0]}}
        return {"action": "hunter", "target": 0} if is_unarmed else None

    def compute_outcomes(self, match: rules.Game) -> dict[int, Outcome]:
        polls = [event["votes"] for _, event in match.events if event["kind"] == "ballots" and event["poll"] == "exile"]
        outcomes = {}
        for seat, role in match.roles.items():
            side = match.board.roles[role].side
            # Only the village's ballots count toward voting accuracy.
            targets = [target for votes in polls if side == "village" and (target := votes.get(str(seat)))]
            stats = {
                "ballots": len(targets),
                "ballots_on_wolves": sum(target in match.pack for target in targets),
            }
            outcomes[seat] = Outcome(side, Seat.Result.WON if side == match.winner else Seat.Result.LOST, role, stats)
        return outcomes

    def store_events(self, events_by_game: Sequence[tuple[Game, Sequence[AddressedEvent[Event]]]]) -> None:
        rows = [
            (to_database_uuid(game.id), poll["day"], poll["poll"], poll["round"], int(voter), target)
            for game, events in events_by_game
            for _, poll in events
            if poll["kind"] == "ballots"
            for voter, target in poll["votes"].items()
        ]
        insert_rows(Vote, ("game", "day", "poll", "round", "voter", "target"), rows)


def compute_deal_hash(deal: Mapping[str, Any]) -> str:
    return hashlib.sha256(f"{deal['salt']}:{','.join(deal['roles'])}".encode()).hexdigest()


WEREWOLF = WerewolfGameType()
