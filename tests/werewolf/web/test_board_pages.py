"""Browser tests of the larger boards' roles, fixed windows and a plug-in role."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from league.tables.models import Game
from tests.server_process import wait_until
from tests.tables import run_clock, set_league_settings
from tests.werewolf.web.archer_plugin import register_plugin
from tests.werewolf.web.driver import (
    ALL_ROLES_BOARD,
    TableDriver,
    assert_legible,
    assert_usable,
    get_seat_button,
    play_out_of_turn,
)
from werewolf.rules.boards import unregister_board
from werewolf.rules.roles import unregister_role

WOLF_KING, WHITE_WOLF_KING, GUARD, IDIOT, KNIGHT = 3, 4, 8, 9, 10


@pytest.mark.slow
def test_every_new_role_is_played_at_twelve_seats(site, browse):
    table = TableDriver(site, browse, board=ALL_ROLES_BOARD, rules={"sheriff": False})
    guard = table.attach_page(GUARD)

    table.play_turns("protect", default=12)
    table.play_turns("kill", default=12)
    table.play_turns("seer", default=1)
    table.play_turns("witch_none")
    expect(guard.locator("#private-info")).to_have_text("Protected 12")
    false_seer_claims = [{"kind": "role", "role": "seer"}, {"kind": "check", "target": 11, "wolf": True}]
    table.play_turns("speech", default={"text": "Trust me.", "claims": false_seer_claims}, until_seat=GUARD)
    guard.get_by_role("button", name="I am the guard.").tap()
    guard.get_by_role("button", name="I protected seat 12.").tap()
    expect(guard.locator(".claim-preview .badge")).to_have_text(["Claims Guard", "Protected 12"])
    assert_legible(guard)
    guard.get_by_role("button", name="Speak").tap()
    wait_until(lambda: not table.get_view(GUARD)["turn"])
    table.play_turns("speech", default={"text": "", "claims": false_seer_claims})
    table.play_turns("vote", default=IDIOT)
    expect(get_seat_button(guard, IDIOT)).to_have_accessible_name(re.compile("Idiot No vote"))
    expect(get_seat_button(guard, IDIOT)).not_to_have_class(re.compile("dead"))

    expect(guard.locator(".turn legend")).to_contain_text("Not seat 12 again")
    expect(get_seat_button(guard, 12)).to_be_disabled()
    table.play_turns("protect", default=0)
    table.play_turns("kill", default=0)
    table.play_turns("seer", default=2)
    table.play_turns("witch_none")
    knight = table.open_page(KNIGHT)
    knight.get_by_role("button", name="Duel").wait_for()
    knight.context.set_offline(True)
    play_out_of_turn(knight, "Duel", 11)
    expect(knight.locator("#error-message")).to_contain_text("cannot be reached")
    knight.context.set_offline(False)
    play_out_of_turn(knight, "Duel", 11)
    expect(get_seat_button(guard, KNIGHT)).to_have_accessible_name(re.compile("Died in a duel.*Knight"))
    expect(get_seat_button(guard, 11)).to_have_accessible_name(re.compile("Survived a duel"))
    expect(knight.locator("#eliminated-notice")).to_be_visible()
    expect(knight.locator(".turn, #out-of-turn button")).to_have_count(0)
    knight.close()

    table.play_turns("hunter", default=0)
    table.play_turns("speech")
    assert table.get_view(IDIOT)["turn"] is None
    table.play_turns("vote", default=WOLF_KING)
    king = table.pages[WOLF_KING] = table.open_page(WOLF_KING)
    expect(king.locator(".tag.known.wolf")).to_have_text(["Wolf", "Wolf", "Wolf king", "Wolf"])
    table.play_turns("hunter", {WOLF_KING: 5}, default=0)
    expect(guard.locator("#log")).to_contain_text("Seat 3 shoots seat 5.")
    expect(get_seat_button(guard, WOLF_KING).locator(".tag.known")).to_have_text(["Fired"])
    king.close()

    table.play_turns("protect", default=GUARD)
    table.play_turns("kill", default=0)
    table.play_turns("witch_none")
    king = table.open_page(WHITE_WOLF_KING)
    play_out_of_turn(king, "Self-destruct", 12)
    expect(guard.locator("#log")).to_contain_text("Seat 4 is the white wolf king. It self-destructs and takes seat 12")
    expect(guard.locator(".seat.dead .seat-number")).to_have_text(["3", "4", "5", "10", "12"])
    get_seat_button(king, 7).tap()
    expect(king.locator("#seat-dialog fieldset button")).to_have_count(len(ALL_ROLES_BOARD["roles"]))

    table.play_turns("hunter", default=0)
    table.play_turns("protect", default=0)
    table.play_turns("kill", default=11)
    table.play_turns("witch_none")
    expect(king.locator("#game-result")).to_have_text("You won. Your role: White wolf king.")
    assert_legible(guard)

    guard.get_by_role("link", name="Replay").click()
    expect(guard.locator("#deal-verdict")).to_have_class("good")
    guard.locator("#position-slider").press("End")
    for sentence in ("The guard protects seat 12.", "duels seat 11", "takes seat 12 along"):
        guard.locator("#feed .event", has_text=sentence).click()
        expect(guard.locator(".arrow")).to_have_count(1)
        guard.locator("#position-slider").press("End")
    assert_legible(guard)
    guard.goto(guard.url.partition("#")[0] + "#at=30&as=12")
    expect(guard.get_by_label("Point of view")).to_have_value("12")


@pytest.mark.slow
def test_wolves_chat_and_change_picks_inside_the_window(site, browse):
    set_league_settings(night_pause=1, pack_window=300, night_window=300, death_window=300)
    table = TableDriver(site, browse, board="beginner-6")
    wolf, villager = table.attach_page(1, speed="0.6"), table.attach_page(6)
    for page in (wolf, villager):
        expect(page.locator("#clock")).to_have_text(re.compile(r"[1-5]:\d\d"))

    textarea = wolf.locator(".turn textarea")
    textarea.fill("Five is quiet.")
    get_seat_button(wolf, 5).tap()
    wolf.get_by_role("button", name="Attack seat 5").tap()
    expect(textarea).to_have_value("")
    textarea.fill("Are you sure? Five has said nothing at all so far.")
    table.post_move(2, {"action": "kill", "target": 6, "text": "Six is better."})
    expect(wolf.locator(".pack-chat li")).to_have_text([re.compile("Five is quiet."), re.compile("Six is better.")])
    expect(get_seat_button(wolf, 2)).to_have_accessible_name(re.compile("Picks seat 6"))
    expect(wolf.locator(".pack-summary")).to_contain_text("attacks seat 5")
    assert textarea.evaluate("node => node.scrollHeight <= node.clientHeight")
    assert_usable(wolf)
    assert_legible(wolf)
    wolf.get_by_role("button", name="Send to the pack").tap()
    expect(wolf.locator(".pack-chat li").last).to_contain_text("Are you sure?")
    get_seat_button(wolf, 6).tap()
    wolf.get_by_role("button", name="Attack seat 6").tap()
    expect(wolf.locator(".pack-summary")).to_contain_text("attacks seat 6")

    run_clock(table.game)
    expect(villager.locator("#eliminated-notice")).to_be_visible()
    expect(villager.locator("#status")).to_have_text("The game goes on when the clock runs out.")
    expect(villager.locator("#clock")).to_be_visible()
    expect(villager.locator(".turn")).to_have_count(0)
    expect(wolf.locator(".turn")).to_have_count(0)


@pytest.fixture
def archer_site(start_site):
    register_plugin()
    yield start_site(env={"DJANGO_SETTINGS_MODULE": "tests.werewolf.web.archer_settings"})
    unregister_board("archer-6")
    unregister_role("archer")


@pytest.mark.slow
def test_plugin_role_is_played_with_generic_controls(archer_site, browse_site):
    table = TableDriver(archer_site, partial(browse_site, archer_site), board="archer-6")
    page = table.attach_page(2)
    expect(page.locator(".turn legend")).to_have_text("The archer scouts")
    expect(page.locator(".turn .moves button")).to_have_text(["Scout: choose a seat", "Scout: nobody", "Rest"])
    table.play_turns("scout", default=1)
    expect(page.locator("#log .secret")).to_have_text(["Tracks found → Seat 1 · Fresh: yes"])
    expect(page.locator("#phase")).to_contain_text("Night 1")

    table.play_turns("kill", default=0)
    play_out_of_turn(page, "Shoot an arrow", 3)
    expect(page.locator("#log")).to_contain_text("Seat 2 · Shoot an arrow → Seat 3")
    expect(page.locator(".seat.dead .seat-number")).to_have_text(["3"])
    table.play_turns("hunter", default=0)
    table.play_turns("speech")
    table.play_turns("vote", default=1)
    expect(page.locator("#game-result")).to_have_text("You won. Your role: Archer.")


def test_new_table_form_offers_boards_by_head_count(browse, alice):
    page = browse("/werewolf/rules/?board=guard-7", alice)
    expect(page.locator(".role-cards")).to_contain_text("Guard")
    page.get_by_role("link", name="Open a table with this board").click()
    expect(page.locator("[name=board]:checked")).to_have_value("guard-7")
    expect(page.locator("[name=options][value=sheriff]")).not_to_be_checked()

    page.get_by_role("button", name="12", exact=True).click()
    expect(page.locator(".board-choice:visible")).to_have_count(4)
    page.get_by_label("Seats for other people").select_option("11")
    page.get_by_role("button", name="Custom").click()
    for role, count in {"wolf": 2, "hunter": 0, "witch": 0, "knight": 1}.items():
        page.locator(f"[name=count_{role}]").fill(str(count))
    expect(page.locator("#custom-total")).to_have_text("Seats in all: 7")
    page.get_by_label("Seats for other people").select_option("0")
    expect(page.locator("[name=role] option:enabled")).to_have_text(
        ["Dealt at random", "Wolf", "Seer", "Knight", "Villager"]
    )
    page.get_by_label("My role").select_option("knight")
    page.get_by_label("My own choice").check()
    page.get_by_label("The wolves win by killing").select_option("all")
    assert_usable(page)
    page.get_by_role("button", name="Open the table").click()

    page.get_by_role("button", name="See my role").click()
    expect(page.locator("#role-name")).to_have_text("Knight")
    expect(page.locator(".seat")).to_have_count(7)
    page.get_by_role("button", name="Got it").click()
    assert_legible(page)
    game = Game.objects.get()
    assert (game.rated, game.options["rules"]["win_condition"]) == (False, "all")
