"""Complete games in Chromium, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from league.tables.models import Game
from tests.tables import set_league_settings
from tests.werewolf.web.driver import (
    DESKTOP,
    TableDriver,
    assert_usable,
    dismiss_role_card,
    play_out_of_turn,
    play_until_game_over,
)


@pytest.mark.slow
def test_new_user_reaches_table_in_three_pages_and_finishes_game(browse):
    set_league_settings(lineup="league")  # A game against `textbook` is not rated.
    page = browse("/")
    visited_urls = [page.url]
    page.on("load", lambda: visited_urls.append(page.url))
    page.get_by_role("button", name="Play now").click()
    page.locator("[name=username]").fill("小月")
    page.locator("[name=password]").fill("a long enough secret")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="See my role").wait_for()
    page.wait_for_load_state()
    assert len(visited_urls) == 3
    assert_usable(page)

    dismiss_role_card(page)
    play_until_game_over(page)

    game = Game.objects.get()
    seat = game.seats.get(bot="")
    expect(page.locator("#game-result")).to_have_text(f"You {seat.result}. Your role: {seat.role.title()}.")
    expect(page.locator("#rating")).to_have_text(re.compile(r"Your all-time rating is now \d+ \([+-]\d+\)"))
    expect(page.locator(".seat .tag.known.wolf")).to_have_count(3)
    assert_usable(page)

    expect(page.get_by_role("link", name="Vote for the best players")).to_be_visible()
    page.get_by_text("Add your own review").click()
    page.get_by_label("Your review").fill("Listen to the second seer.")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#review")).to_contain_text("Thank you")
    expect(page.locator("#ending details")).to_have_count(0)  # An emptied element would show "Details".
    page.get_by_role("link", name="Replay").click()
    assert str(game.id) in page.url


@pytest.mark.slow
def test_every_action_can_be_submitted_through_its_form(site, browse):
    table = TableDriver(site, browse, rules="club")
    wolf, seer, witch, hunter = (
        table.attach_page(1, device=DESKTOP),
        table.attach_page(4),
        table.attach_page(5),
        table.attach_page(6),
    )

    table.play_turns("kill", {1: {"target": 7, "text": "Seven looks tasty."}}, default=7)
    table.play_turns("seer", {4: 2})
    expect(seer.locator("#private-info")).to_have_text("Checked 2: wolf")
    expect(witch.locator("#private-info")).to_contain_text("Attacked: 7")
    table.play_turns("witch_save")
    assert [pick["text"] for pick in table.get_events("wolf_pick", 2) if pick["seat"] == 1] == [
        "Seven looks tasty."
    ] * 2

    table.play_turns("sheriff_run", dict.fromkeys((1, 2, 4)), default={"action": "sheriff_not"})
    table.play_turns("speech", {4: "I am the seer. I checked seat 2: wolf."}, default="Elect me.")
    table.play_turns("sheriff_stay", {1: {"action": "sheriff_quit"}})
    table.play_turns("sheriff_vote", {5: 4, 6: 4, 7: 4}, default=2)
    table.play_turns("speech", default="Once more: elect me.")
    expect(witch.locator(".turn legend")).to_contain_text("Second ballot")
    table.play_turns("sheriff_vote", default=4)
    expect(hunter.locator(".seat[data-seat='4']")).to_have_accessible_name(re.compile("Seat 4 Sheriff .* Claims Seer"))

    table.play_turns("direction", default="left")
    assert table.get_view()["order"] == [3, 2, 1, 9, 8, 7, 6, 5, 4]
    table.play_turns("speech")
    table.play_turns("vote", {1: 6, 2: 6, 5: 2, 6: 2}, default=0)
    table.play_turns("speech", default="Not me.")
    expect(wolf.locator(".turn legend")).to_contain_text("Second ballot")
    table.play_turns("vote", {4: 6, 5: 2}, default=0)
    expect(wolf.locator("#log .poll").last.locator(".poll-total")).to_have_text(["1.5", "1", ""])

    table.play_turns("speech", {6: "You will regret this."})
    table.play_turns("hunter", {6: 4})
    table.play_turns("pass_sheriff", {4: 5})
    expect(seer.locator("#eliminated-notice")).to_be_visible()
    expect(seer.locator("#skip")).to_be_hidden()

    table.play_turns("kill", default=7)
    table.play_turns("witch_poison", {5: 2})
    table.play_turns("hunter", default=0)
    table.play_turns("direction", default="right")
    play_out_of_turn(wolf, "Self-destruct")
    expect(witch.locator("#log")).to_contain_text("Seat 1 is a wolf, and self-destructs")
    table.play_turns("kill", default=5)

    assert table.get_view()["alive"] == [3, 8, 9]
    expect(wolf.locator("#game-result")).to_have_text("You won. Your role: Wolf.")
    expect(hunter.locator("#game-result")).to_have_text("You lost. Your role: Hunter.")
    assert {action for form in table.checked_forms for action in form.split()} == {
        *("kill", "seer", "witch_save", "witch_poison", "witch_none", "hunter", "speech", "direction", "vote"),
        *("sheriff_run", "sheriff_not", "sheriff_stay", "sheriff_quit", "sheriff_vote", "pass_sheriff"),
    }


@pytest.mark.slow
def test_guest_joins_by_link_and_host_starts_with_bots(browse, alice, bob):
    host = browse("/", alice)
    host.get_by_role("link", name="Play with friends").click()
    host.get_by_label("Seats for other people").select_option("2")
    host.get_by_label("My own choice").check()
    host.locator("[value=last_words]").check()
    assert_usable(host)
    host.get_by_role("button", name="Open the table").click()
    expect(host.locator("#room-status")).to_contain_text("The AI would take 2 seats")
    assert_usable(host)

    friend = browse(host.locator("#room-url").inner_text(), bob)
    friend.get_by_role("button", name="Take a seat").click()
    expect(host.locator("#room-table")).to_contain_text("bob")
    host.locator("#start").click()
    dismiss_role_card(friend)
    dismiss_role_card(host)

    game = Game.objects.get()
    assert (game.status, game.rated, game.options["rules"]["last_words"]) == ("running", False, True)
