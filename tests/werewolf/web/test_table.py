"""Browser tests of the table page: input, playback, secrecy, reconnection and accessibility."""

import re

import pytest
from playwright.sync_api import expect

from league.accounts.models import Player
from league.tables.services import cancel_game
from tests.server_process import wait_until
from tests.tables import open_table, run_clock, set_league_settings
from tests.werewolf.web.driver import (
    DESKTOP,
    OPEN_FORM,
    TableDriver,
    advance_server_time,
    assert_usable,
    dismiss_role_card,
    get_seat_button,
    play_out_of_turn,
)

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
MAX_KEY_PRESSES = 40
LIST_RESOURCES_SCRIPT = (
    "performance.getEntries().filter((entry) => entry.decodedBodySize).map((entry) => entry.toJSON())"
)


@pytest.fixture
def table(site, browse):
    return TableDriver(site, browse)


def test_markup_in_names_and_speeches_is_escaped(browse, table):
    Player.objects.filter(account=table.accounts[7]).update(name="<b>x</b></script>")
    table.advance_to_first_speech()
    table.play_turns("speech", default=MARKUP + "W" * 300)

    page = browse(table.game.get_absolute_url())
    expect(page.locator("#current-event .words")).to_contain_text(MARKUP)
    expect(page.locator("#log .words").first).to_contain_text(MARKUP)
    expect(page.locator(".seat[data-seat='7'] .seat-name")).to_have_text("<b>x</b></script>")
    page.locator(".seat[data-seat='7']").click()
    expect(page.locator("#seat-title")).to_contain_text("<b>x</b></script>")
    assert page.locator("img[src=x], .words b, .seat-name b, bdi b").count() == 0
    assert_usable(page)


def test_first_load_opens_turn_without_playback_and_enter_submits_outside_ime_composition(table):
    table.advance_to_first_speech()
    seat = table.get_view()["order"][1]
    table.play_turns("speech", default="Let me think.", until_seat=seat)
    page = table.open_page(seat, device=DESKTOP, speed="0.001")
    expect(page.locator("#current-event")).to_contain_text("Let me think.")
    textarea = page.locator(".turn textarea")
    textarea.fill("我是")
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "haoren", "selectionStart": 6, "selectionEnd": 6})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    ime.send("Input.insertText", {"text": "好人"})
    # Safari ends the composition first, and then sends a keydown with code 229.
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(textarea).to_be_enabled()
    textarea.press("Shift+Enter")
    page.keyboard.insert_text("过")
    textarea.press("Enter")

    assert [speech["text"] for speech in wait_until(lambda: table.get_events("speech")[1:])] == ["我是好人\n过"]


def test_presets_update_preview_and_draft_survives_rejection_disconnection_and_reload(table):
    seat = table.advance_to_first_speech()
    other_seat = seat % 9 + 1
    page = table.open_page(seat, has_fake_clock=True)
    page.get_by_role("button", name="I am a villager.").tap()
    get_seat_button(page, other_seat).tap()
    page.get_by_role("button", name=f"I suspect seat {other_seat}.").tap()
    expect(page.locator(".claim-preview .badge")).to_have_text(["Claims Villager", f"Suspects {other_seat}"])

    textarea = page.locator(".turn textarea")
    page.route("**/claims/", lambda route: route.fulfill(json={"claims": [], "questions": []}))
    textarea.evaluate("box => { box.value = 'a\\0b'; box.dispatchEvent(new Event('input')) }")
    page.get_by_role("button", name="Speak").click()
    expect(page.get_by_role("alert")).to_contain_text("NUL")
    expect(page.get_by_role("button", name="Speak")).to_be_enabled()
    page.unroute("**/claims/")
    textarea.fill("I suspect")

    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    textarea.fill("I suspect seat 3.")
    page.clock.run_for(30_000)
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
    expect(textarea).to_have_value("I suspect seat 3.")
    page.reload()
    expect(textarea).to_have_value("I suspect seat 3.")

    page.context.set_offline(True)
    page.get_by_role("button", name="Speak").click()
    assert table.get_events("speech") == []
    page.context.set_offline(False)
    expect(page.locator("#log .words")).to_have_text(["I suspect seat 3."])
    assert not table.get_view(seat)["away"]


def test_late_move_and_timeout_show_notices_that_clear_and_sign_out_shows_link(table):
    seat = table.advance_to_first_speech()
    page = table.open_page(seat, has_fake_clock=True)
    notice = page.locator("#error-message")
    page.locator(".turn textarea").fill("Wait for me.")
    page.context.set_offline(True)
    page.get_by_role("button", name="Speak").click()
    while table.get_view(seat)["turn"]:
        run_clock(table.game)
    page.context.set_offline(False)
    expect(notice).to_contain_text("your move was not delivered")
    page.clock.run_for(11_000)
    expect(notice).to_be_hidden()

    table.play_turns("speech")
    page.locator(f"{OPEN_FORM}[data-actions=vote]").wait_for()
    # The page reports a timeout only once its estimate of the server's time has passed the deadline.
    advance_server_time(page, 3600)
    turn = table.get_view(seat)["turn"]
    while (table.get_view(seat)["turn"] or {}).get("id") == turn["id"]:
        run_clock(table.game)
    expect(notice).to_contain_text("Your time ran out")
    page.clock.run_for(11_000)
    expect(notice).to_be_hidden()

    page.context.clear_cookies()
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator(".table-bar")).to_contain_text("Watching")
    page.locator("#sign-in-notice").get_by_role("link", name="Sign in").click()
    assert str(table.game.pk) in page.url


RECORD_SENT_FRAMES_SCRIPT = """() => {
    window.sentFrames = [];
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) { sentFrames.push(JSON.parse(frame)); send.call(this, frame); };
}"""


def test_playback_shows_events_in_sequence_and_requests_extension(table):
    page = table.open_page(8, speed="0.6")
    page.evaluate(RECORD_SENT_FRAMES_SCRIPT)
    dismiss_role_card(page)
    page.get_by_role("button", name="Pause", exact=True).click()
    table.play_turns("kill", default=7)
    table.play_turns("seer", default=1)
    table.play_turns("witch_none")
    table.play_turns("sheriff_not")
    table.play_turns("hunter", default=0)
    table.play_turns("speech", default="Let me think about it. " * 40)

    expect(page).to_have_title(re.compile("Your turn"))
    assert page.locator(".seat.dead, .turn, #log .words").count() == 0
    while not page.locator("#log .words").count():
        page.get_by_role("button", name="Next").click()
    expect(page.locator(".seat.dead .seat-number")).to_have_text("7")
    expect(page.locator("#announcer")).to_contain_text("Seat 7 died in the night.")

    assert page.evaluate("sentFrames") == []
    page.get_by_role("button", name="Pause", exact=True).click()
    assert wait_until(lambda: page.evaluate("sentFrames"))[0] == {"action": "alive"}
    expect(page.locator("#clock")).to_be_hidden()
    page.get_by_role("button", name="Skip to the latest").click()
    expect(page.locator(OPEN_FORM)).to_be_focused()
    expect(page.locator("#clock")).to_be_visible()
    expect(page.locator("#announcer")).to_contain_text("Your turn: Whom will you exile?")


def test_concealed_wolf_page_has_same_text_as_villager_page(table):
    table.play_turns("kill", default={"target": 7, "text": "Seven it is."})
    wolf, villager = (table.open_page(seat, device=DESKTOP) for seat in (1, 8))

    def get_visible_words(page):
        return sorted(re.sub(r"You are in seat \d|You|guest\d", "", page.locator("body").inner_text()).split())

    for page in (wolf, villager):
        page.get_by_role("button", name="See my role").wait_for()
    assert get_visible_words(wolf) == get_visible_words(villager)
    for page in (wolf, villager):
        dismiss_role_card(page)
    expect(wolf.locator("#log")).to_contain_text("Seven it is.")
    assert get_visible_words(wolf) != get_visible_words(villager)
    for page in (wolf, villager):
        page.get_by_role("button", name="Hide my secrets").click()
        page.locator("#announcer").evaluate("region => region.remove()")
    assert get_visible_words(wolf) == get_visible_words(villager)


def test_turn_notes_and_guesses_are_keyboard_accessible(browse, alice):
    page = browse(open_table(alice, human_seat=4).get_absolute_url(), alice, device=DESKTOP)

    def activate_by_keyboard(locator, key="Tab"):
        for _ in range(MAX_KEY_PRESSES):
            if locator.evaluate("node => node === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press(key)
        raise AssertionError(f"{locator} did not receive focus within {MAX_KEY_PRESSES} presses of {key}.")

    activate_by_keyboard(page.get_by_role("button", name="See my role"))
    activate_by_keyboard(page.get_by_role("button", name="Got it"))
    expect(page.locator(".hint")).to_be_visible()
    activate_by_keyboard(page.locator(".picker [value='2']"))
    activate_by_keyboard(page.get_by_role("button", name="Check seat 2"))
    expect(page.locator("#private-info")).to_have_text("Checked 2: wolf")
    activate_by_keyboard(page.locator(".seat[data-seat='3']"), "Shift+Tab")
    activate_by_keyboard(page.get_by_role("button", name="Witch"))
    activate_by_keyboard(page.get_by_role("tab", name="Log"))
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Tab")
    page.keyboard.type("3 is too quiet")

    page.reload()
    expect(page.locator(".seat[data-seat='3']")).to_have_accessible_name(re.compile("My guess: Witch"))
    expect(page.locator("#notes")).to_have_value("3 is too quiet")


def test_only_human_can_skip_to_end_after_death(browse, alice):
    set_league_settings(bot_delay=10)
    game = open_table(alice, human_seat=1, rules={"self_destruct": True, "sheriff": False})
    page = browse(game.get_absolute_url(), alice)
    dismiss_role_card(page)
    while (
        page.wait_for_selector(f"{OPEN_FORM}[data-actions=kill], #out-of-turn button").inner_text() != "Self-destruct"
    ):
        page.get_by_role("button", name="Attack nobody").click()
    play_out_of_turn(page, "Self-destruct")

    page.get_by_role("button", name="Skip to the end").click()
    expect(page.locator("#game-result")).to_contain_text("Your role: Wolf.")


def test_concealing_again_masks_night_form_and_player_reclaims_seat_after_timeout(site, browse):
    set_league_settings(strikes=1)
    table = TableDriver(site, browse)
    seer = table.attach_page(4)
    expect(seer.locator("#clock")).to_be_visible()
    hide_button = seer.get_by_role("button", name="Hide my secrets")
    hide_button.click()
    seer.get_by_role("button", name="Your turn: show it").click()
    hide_button.click()
    hide_button.click()
    expect(seer.get_by_text("Whom will you check?", exact=True)).to_be_hidden()

    table.play_turns("kill", default=0)
    table.play_turns("witch_none")
    run_clock(table.game)

    seer.get_by_role("button", name="I am back").wait_for()
    seer.context.set_offline(True)
    seer.get_by_role("button", name="I am back").click()
    expect(seer.locator("#error-message")).to_contain_text("cannot be reached")
    seer.context.set_offline(False)
    seer.get_by_role("button", name="I am back").click()
    wait_until(lambda: not table.get_view(4)["away"])
    expect(seer.locator("#away")).to_be_hidden()


SPEECH_API_STUB_SCRIPT = """
    window.utterances = [];
    speechSynthesis.speak = ({text, lang}) => utterances.push([lang, text]);
    window.SpeechRecognition = class {
        start() { this.onresult({results: [[{transcript: `dictated in ${this.lang}`}]]}); this.onend(); }
        stop() {}
    };
"""


def test_narration_and_dictation_use_game_language(site, browse):
    table = TableDriver(site, browse, language="zh")
    first = table.advance_to_first_speech()
    page = table.open_page(first, speed="2.5", init_script=SPEECH_API_STUB_SCRIPT)
    page.get_by_role("button", name="Settings and rules").click()
    page.get_by_label("Read speeches aloud").check()
    assert_usable(page)
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Dictate").click()
    page.get_by_role("button", name="Speak").click()
    expect(page.locator("#log .words")).to_have_text(["dictated in zh-CN"])
    assert page.evaluate("utterances.at(-1)") == ["zh-CN", "dictated in zh-CN"]


def test_joining_last_open_seat_shows_role_card_in_few_requests_and_bytes(browse, alice, bob):
    path = open_table(alice, open_seats=1).get_absolute_url()
    page = browse(path, bob, locale="zh-CN")  # Chinese has the larger catalogue.
    page.locator("#join").click()
    expect(page.locator("#role-turn-over")).to_be_visible()

    entries = [entry for entry in page.evaluate(LIST_RESOURCES_SCRIPT) if "/pictures/" not in entry["name"]]
    assert any("table/main.js" in entry["name"] for entry in entries)
    assert len({entry["name"].partition("#")[0] for entry in entries}) <= 12
    assert sum(entry["decodedBodySize"] for entry in entries) < 300_000
    assert sum(entry["encodedBodySize"] for entry in entries) < 100_000


def test_page_loaded_after_abort_shows_reason_in_page_language(site, browse):
    table = TableDriver(site, browse, language="zh")
    page = table.attach_page(4)
    page.evaluate("localStorage.clear()")  # The abort reloads the page, which then has no stored position.
    cancel_game(table.game.pk, "The game had come to a standstill.")
    expect(page.locator("#current-event")).to_have_text("The game had come to a standstill.")
    expect(page.locator("#ending")).to_be_visible()
    expect(page.locator("#phase")).to_have_text("Called off")
