"""An end-to-end browser test with two users, from sign-up to an updated leaderboard."""

import re

import pytest
from playwright.sync_api import expect

from league.tables.models import Game
from tests.league.factories import PASSWORD
from tests.server_process import wait_until

PHONE_OPTIONS = {"viewport": {"width": 360, "height": 740}}
# One script, because the form can be re-rendered between two Playwright calls.
SUBMIT_ANY_MOVE_SCRIPT = """() => {
  document.querySelector("#role-dialog[open] #role-done")?.click();
  const form = document.querySelector("fieldset.turn:enabled");
  form?.querySelector(".picker button:last-child")?.click();
  form?.querySelector("[data-action]:enabled")?.click();
}"""


def click_control(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def sign_up(page, name):
    page.get_by_role("main").get_by_role("link", name="Sign up").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    click_control(page, "Sign up")


def play_until_game_over(*pages):
    for page in pages:
        page.get_by_label("Reading speed").select_option("instant")

    def advance_and_check_game_over():
        for page in pages:
            page.evaluate(SUBMIT_ANY_MOVE_SCRIPT)
        return all(page.locator("#ending").is_visible() for page in pages)

    wait_until(advance_and_check_game_over, seconds=120)


@pytest.mark.slow
def test_private_league_game_between_two_users_updates_leaderboard(site, visit):
    ann_page = visit(site, "/leagues/")
    click_control(ann_page, "Found a league", "link")
    sign_up(ann_page, "Ann")
    ann_page.get_by_label("Name").fill("Hidden Hollow")
    ann_page.get_by_label("Private").check()
    click_control(ann_page, "Found a league")
    invitation_url, lobby_url = ann_page.locator("#invitation").inner_text(), ann_page.url

    click_control(ann_page, "Settings", "link")
    click_control(ann_page, "Werewolf", "link")
    ann_page.get_by_label("AI line-up").fill("builtin")
    for field_name in ("bot_delay", "night_pause", "death_pause"):
        ann_page.locator(f"[name={field_name}]").fill("0")
    click_control(ann_page, "Save")
    click_control(ann_page, "Leaderboard", "link")
    expect(ann_page.get_by_text("Nobody is on this board yet")).to_be_visible()

    bo_page = visit(site, "/", **PHONE_OPTIONS)
    assert "/accounts/sign-in/" in bo_page.goto(lobby_url).url
    bo_page.goto(invitation_url)
    sign_up(bo_page, "小波")
    click_control(bo_page, "Join this league")
    expect(bo_page.get_by_text("Nobody is waiting for players")).to_be_visible()

    ann_page.goto(lobby_url)
    click_control(ann_page, "Open a table for friends", "link")
    click_control(ann_page, "Open the table")
    bo_page.get_by_role("link", name=re.compile("1 seat free")).click()  # The lobby's polling adds the link.
    click_control(bo_page, "Take a seat")

    game = Game.objects.get()
    wait_until(lambda: Game.objects.get().status == "running")
    play_until_game_over(ann_page, bo_page)

    for page, seat in zip((ann_page, bo_page), game.seats.filter(bot="").order_by("player"), strict=True):
        page.goto(lobby_url)
        click_control(page, "Leaderboard", "link")
        own_row = page.locator("tr[aria-current]")
        expect(own_row).to_contain_text(seat.player.name)
        rating = int(own_row.locator("strong").inner_text().rstrip("?"))
        assert not seat.abandoned
        assert rating > 1500 if seat.result == "won" else rating < 1500
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
