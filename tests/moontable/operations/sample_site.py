"""A sample site with rows of every main kind, and a dump of its state for comparison."""

import io
import secrets

from django.apps import apps
from django.conf import settings
from PIL import Image

from bidding.rules.messages import seal_bid
from bidding.services import create_match
from league.accounts.services import create_account, create_agent
from league.leagues.models import League
from league.tables.services import submit_move
from media.services import upload_avatar
from media.slots import get_player_slot
from tests.tables import create_finished_game, get_view, open_table, play_game, run_clock, set_league_settings
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.knowledge.services.reviews import process_due_reviews

LESSON = "先听完两个预言家，再决定站边。"


def populate_site():
    """Create people, an agent, finished and running games of both types, a review, a lesson and a picture."""
    set_league_settings(lineup="textbook")
    first, second = create_account("first", operator=True), create_account("第二位")
    agent = create_agent(second, "helper")
    create_finished_game(first, language="zh")
    process_due_reviews()
    play_game(open_table(agent, seed=2), until=lambda game: game.step_count > 30)
    play_bidding_match(create_match(agent, {"bot": "even"}))
    play_bidding_match(create_match(second, {"bot": "even"}), rounds=2)
    propose_lesson(League.objects.get(), "villager", LESSON, source="operator")
    Image.new("RGB", (64, 64), "navy").save(picture := io.BytesIO(), "PNG")
    upload_avatar(get_player_slot(first.player), picture.getvalue())


def play_bidding_match(game, rounds=None):
    """Play the guest's minimum bids to the end, or until `rounds` rounds are settled."""
    reveal = None
    game.refresh_from_db()
    while not game.over and (view := get_view(game, 2))["round"] != rounds:
        if turn := view["turn"]:
            move = reveal
            if offer := turn["actions"].get("commit"):
                move, reveal = seal_bid(offer["round"], offer["min_bid"], secrets.token_hex(16))
            submit_move(game.id, 2, {**move, "turn": turn["id"]})
            game.refresh_from_db()
        else:
            run_clock(game)
    return game


def dump_site_state():
    """Return every row of every table and the bytes of every picture."""
    rows = {
        model._meta.label: [
            {name: bytes(value) if isinstance(value, memoryview) else value for name, value in row.items()}
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
    }
    return rows | {str(path): path.read_bytes() for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}
