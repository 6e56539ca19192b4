"""A club's evening in nine browsers: a host, seven guests and a shared screen."""

import pytest
from playwright.sync_api import expect

from league.tables.models import Game
from tests.server_process import wait_until
from tests.tables import ROLES, get_view, set_league_settings
from tests.werewolf.web.driver import DESKTOP, OPEN_FORM, PHONE, end_window, get_seat_button, make_secret_pick

GUEST_NAMES = ["Ann", "小波", "Cy", "Dee", "Eve", "阿狸", "Gus"]
AI_SEAT = 9
TIMEOUT_MS = 60_000


def enter_room(page, code, name):
    page.get_by_label("Room code").fill(code)
    page.get_by_role("button", name="Enter the room").tap()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Take a seat").tap()
    page.locator(".room-seats [aria-current]").wait_for()


def play_window(game, phones, picks, seats=None):
    """Every phone in `seats` picks: its value in `picks`, or nobody."""
    for seat in seats or phones:
        # Only the form of a new window is disabled until the player has peeked.
        phones[seat].locator(".secret-pick .picker button:disabled").first.wait_for()
        make_secret_pick(phones[seat], picks.get(seat, 0))
    wait_until(lambda: not any(get_view(game, seat)["turn"] for seat in picks if ROLES[seat - 1] != "wolf"))
    end_window(game)


def set_phone_locked(page, *, is_locked):
    page.context.set_offline(is_locked)
    state = "frozen" if is_locked else "active"
    page.context.new_cdp_session(page).send("Page.setWebLifecycleState", {"state": state})


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_guests_finish_a_spoken_game_and_start_the_next_with_one_tap(start_site, visit, alice):
    set_league_settings(sheriff=False, bot_delay=0, pack_window=600, night_window=599, death_window=598)
    site, script_errors = start_site(), []

    def open_page(path, account=None, device=PHONE):
        page = visit(site, path, account, reduced_motion="reduce", **device)
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: script_errors.append(error.stack))
        return page

    host = open_page("/", alice)
    host.get_by_role("link", name="Host a club night").tap()
    host.get_by_role("button", name="Open the room").tap()
    screen = open_page(host.get_by_role("link", name="Shared screen").get_attribute("href"), device=DESKTOP)
    code, pages = screen.locator("#room-code").inner_text(), {"alice": host}
    for name in GUEST_NAMES:
        pages[name] = open_page("/")
        enter_room(pages[name], code, name)
    host.get_by_role("heading", name="Standard 8").wait_for()
    questions = []
    host.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    host.get_by_label("Change Ann").select_option("remove")
    assert questions == ["Remove Ann from the room?"]
    host.get_by_label("Board").select_option("standard-9")
    host.get_by_text("The AI would take 1 seat.").wait_for()
    Game.objects.update(deal={"roles": ROLES, "seed": "1"})
    host.locator("#start").tap()
    game = wait_until(Game.objects.filter(status="running").first)
    names = {int(seat): name for seat, name in get_view(game)["names"].items() if int(seat) != AI_SEAT}
    phones = {seat: pages[name] for seat, name in names.items()}

    # The pack attacks the hunter, the witch poisons a wolf, and the hunter shoots another.
    play_window(game, phones, {1: 6, 2: 6, 3: 6, 4: 3})
    play_window(game, phones, {5: 1})
    play_window(game, phones, {6: 2}, seats=[1, 6])
    while get_view(game)["phase"] != "day-speech":
        end_window(game)

    set_phone_locked(phones[7], is_locked=True)
    site.kill()
    site.start()
    phones[8].reload()
    set_phone_locked(phones[7], is_locked=False)

    def find_speaker():
        view = get_view(game)
        return view["phase"] == "day-vote" or next((seat for seat in view["waiting_for"] if seat != AI_SEAT), None)

    while (speaker := wait_until(find_speaker)) is not True:
        phones[speaker].get_by_role("button", name="I have finished").tap()
        wait_until(lambda: get_view(game)["waiting_for"] != [speaker])
    for seat in (3, 4, 5, 7, 8):
        phones[seat].locator(f"{OPEN_FORM} [data-action=vote]").first.wait_for()
        get_seat_button(phones[seat], 4 if seat == 3 else 3).tap()
        phones[seat].locator(f"{OPEN_FORM} [data-action=vote]").first.tap()
    screen.locator("#ending").wait_for()
    view = get_view(game)
    assert (view["winner"], view["spoken"], view["rated"]) == ("village", True, False)
    assert any(event["kind"] == "speech" and event["seat"] == AI_SEAT and event["text"] for event in view["events"])

    for phone in phones.values():
        phone.get_by_role("button", name="Play again").tap()
    next_game = wait_until(Game.objects.filter(status="running").first)
    assert names.items() < {int(seat): name for seat, name in get_view(next_game)["names"].items()}.items()
    for seat, phone in phones.items():
        phone.locator(".secret-pick").wait_for()
        expect(phone.locator(".seat.mine")).to_have_attribute("data-seat", str(seat))
    screen.wait_for_url(f"**/{next_game.pk}/screen/")
    assert script_errors == []
