"""Browser tests of the replay and review pages."""

import re

import pytest
from playwright.sync_api import expect

from league.tables.models import Game
from league.tables.selectors import read_stored_events
from tests.tables import create_finished_game
from werewolf.knowledge.models import Remark
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.web.nicknames import NICKNAMES

MARKUP = "<img src=x onerror=alert(1)> seemed safest"


@pytest.fixture
def game(site):
    finished_game = create_finished_game()
    process_due_reviews()
    return finished_game


def find_first_event(game, kind, **fields):
    expected_items = {"kind": kind, **fields}.items()
    return next(
        (position, event)
        for position, (_, event) in enumerate(read_stored_events(game))
        if expected_items <= event.items()
    )


def test_replay_filters_events_by_viewer(site, visit, game):
    position, ballots = find_first_event(game, "ballots", poll="exile")
    page = visit(site, f"/werewolf/{game.pk}/replay/#at={position}")
    secrets, wolf_tags = page.locator("#feed .secret:visible"), page.locator(".tag.known.wolf")
    expect(page.locator(".arrow")).to_have_count(
        sum(0 < target != int(voter) for voter, target in ballots["votes"].items())
    )
    expect(page.locator(".reasoning-entry")).to_have_count(len(ballots["votes"]))
    expect(wolf_tags).to_have_count(3)
    expect(page.locator(".sparklines li")).to_have_count(9)
    expect(page.locator("#deal-verdict")).to_have_class("good")

    page.get_by_label("Point of view").select_option("0")
    for hidden in (secrets, wolf_tags, page.locator(".reasoning-entry"), page.locator(".area.wolf")):
        expect(hidden).to_have_count(0)

    page.locator('.seat[data-seat="4"]').click()
    expect(secrets).to_contain_text(
        ["Seat 4 is dealt: Seer.", f"Seat {find_first_event(game, 'check')[1]['target']} is"]
    )
    expect(secrets).to_have_count(2)
    page.keyboard.press("ArrowRight")
    page.wait_for_url(f"**#at={position + 1}&as=4")

    page.get_by_label("Speed").select_option("4")
    page.get_by_label("Position in the game").press("End")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#step-phase")).to_have_text(re.compile(r"Day \d+ · Game over"))
    expect(page.locator("#play")).to_have_text("Play")


def test_replay_detects_altered_deal_and_escapes_reasoning(site, visit, game):
    position, pick = find_first_event(game, "wolf_pick")
    Remark.objects.create(game=game, seat=pick["seat"], kind="reasoning", turn=1, text=MARKUP)
    Game.objects.update(deal={**game.deal, "roles": game.deal["roles"][::-1]})
    page = visit(site, f"/werewolf/{game.pk}/replay/#at={position}")
    expect(page.locator(".reasoning-entry blockquote")).to_have_text(MARKUP)
    expect(page.locator("#deal-verdict")).to_have_class("bad")


def test_review_page_shows_personality_nickname(client, db):
    game = create_finished_game()
    process_due_reviews()
    nickname = NICKNAMES["en"][game.seats.get(number=1).personality]
    assert re.search(
        f"<h2.*?<bdi>{nickname}</bdi>.*?</h2>", client.get(f"/werewolf/{game.pk}/review/?seat=1").text, re.S
    )
