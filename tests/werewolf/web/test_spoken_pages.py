"""Browser tests of a spoken table: the night on each phone, speeches and the shared screen."""

import re

import pytest
from playwright.sync_api import expect

from league.tables.services import cancel_game
from tests.server_process import wait_until
from tests.tables import set_league_settings
from tests.werewolf.web.driver import (
    DESKTOP,
    TableDriver,
    advance_server_time,
    assert_legible,
    assert_usable,
    end_window,
    make_secret_pick,
)

RECORD_SIGNALS_SCRIPT = """
    window.signals = [];
    navigator.vibrate = () => signals.push("vibration");
    OscillatorNode.prototype.start = () => signals.push("chime");
    OscillatorNode.prototype.stop = () => {};
    speechSynthesis.speak = (utterance) => {
        signals.push(utterance.text);
        setTimeout(() => utterance.onend?.());
    };
    Object.defineProperty(document, "hidden", {value: true});  // Alerts are for background tabs.
"""
# Everything that is rendered, apart from the clock, the host's button and the marks of the player's own seat.
DESCRIBE_SCREEN_SCRIPT = """() => [document.title, ...signals, ...[...document.body.querySelectorAll("*")]
    .filter((node) => node.checkVisibility() && !node.closest(".clock, .seat-name, #announcer, #pause-game"))
    .map((node) => [
        node.tagName, node.getAttribute("class")?.replace(" mine", ""), node.disabled, node.src, node.offsetHeight,
        node.childElementCount ? "" : node.textContent,
    ].join())]"""


@pytest.fixture
def open_spoken_table(site, browse):
    def create(**fields):
        # The tests end each window with `end_window`.
        set_league_settings(pack_window=600, night_window=599, death_window=598)
        return TableDriver(site, browse, spoken=True, rules={"sheriff": False, "self_destruct": True}, **fields)

    return create


@pytest.mark.slow
def test_window_screens_and_taps_are_independent_of_role(open_spoken_table):
    table = open_spoken_table()
    wolf, seer, witch, hunter, villager = pages = [
        table.open_page(seat, init_script=RECORD_SIGNALS_SCRIPT) for seat in (1, 4, 5, 6, 7)
    ]

    def assert_same_screens(pages):
        for page in pages:
            expect(page.locator(".secret-pick")).to_be_visible()
        first, *others = (page.evaluate(DESCRIBE_SCREEN_SCRIPT) for page in pages)
        for other in others:
            assert other == first
        assert not re.search("Wolf|Seer|Witch|Hunter|Villager|chime|vibration|🔔", " ".join(first))

    def pick_in_window(picks):
        for page in picks:
            expect(page.locator(".secret-pick .picker button").first).to_be_disabled()
        assert_same_screens(picks)
        texts = [make_secret_pick(page, seat) for page, seat in picks.items()]
        for page in picks:
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # Closes a panel opened by a tap.
        assert_same_screens(picks)
        return texts

    texts = pick_in_window({wolf: 6, seer: 4, witch: 2, hunter: 1, villager: 0})
    assert "Pack: 2 and 3" in texts[0] and "Whom will you check?" in texts[1]
    assert all("nothing to do" in text for text in texts[2:])
    assert "not allowed" in make_secret_pick(seer, 2)
    expect(seer.locator("#peek")).to_contain_text("Checked 2: wolf")
    assert_usable(seer)
    wait_until(lambda: table.get_events("wolf_pick", 1))
    end_window(table.game)

    texts = pick_in_window({**dict.fromkeys(pages, 1), witch: 7})
    assert "Pick 6 to save" in texts[2]
    wait_until(lambda: table.get_events("potion", 5))
    assert_legible(villager)
    end_window(table.game)

    expect(wolf.locator(".seat.dead .seat-number")).to_have_text(["6", "7"])
    expect(wolf.locator(".turn")).to_have_count(0)
    pick_in_window({hunter: 2, villager: 3})
    wait_until(lambda: not table.get_view(6)["turn"])
    while table.get_view()["phase"] != "day-speech":
        end_window(table.game)
    assert [(shot["seat"], shot["target"]) for shot in table.get_events("shot")] == [(6, 2)]

    expect(wolf.locator("#phase")).to_contain_text("Discussion")
    expect(wolf.get_by_role("button", name="Self-destruct")).to_be_hidden()
    wolf.locator("#my-role").press("Enter")
    expect(wolf.locator("#peek").get_by_role("button", name="Self-destruct")).to_be_visible()


@pytest.mark.slow
def test_shared_screen_narrates_public_state_and_speech_is_sent_before_deadline(open_spoken_table, browse):
    table = open_spoken_table(language="zh")
    path = f"/werewolf/{table.game.id}/screen/"
    screen = browse(path, table.accounts[1], speed="10", device=DESKTOP, init_script=RECORD_SIGNALS_SCRIPT)
    screen.locator("#enable-sound").click()
    table.post_move(1, {"action": "kill", "target": 0, "text": "秘密"})
    expect(screen.locator("#status")).to_contain_text("请看自己的手机")
    while table.get_view()["phase"] != "day-speech":
        end_window(table.game)
    seat, next_seat = table.get_view()["order"][:2]
    expect(screen.locator("#status")).to_have_text(f"{seat}号请发言。")

    phone = table.open_page(seat)
    phone.get_by_role("button", name="I have finished").wait_for()
    phone.get_by_role("button", name="我是村民。").tap()
    advance_server_time(phone, 180)
    expect(screen.locator("#status")).to_have_text(f"{next_seat}号请发言。")
    assert table.get_events("speech")[0]["claims"] == [{"kind": "role", "role": "villager"}]

    wait_until(lambda: f"{next_seat}号请发言。" in screen.evaluate("signals"))
    assert "我是村民。" not in screen.evaluate("signals")
    assert "秘密" not in screen.content() and screen.locator(".seat.mine, .tag.known, .event.secret").count() == 0
    assert_usable(screen)


@pytest.mark.slow
def test_host_pauses_and_shared_screen_follows_room_to_next_game(open_spoken_table, browse):
    table = open_spoken_table()
    phone = browse(table.game.get_absolute_url(), table.game.host)
    screen = browse(f"/werewolf/{table.game.id}/screen/", device=DESKTOP)
    phone.locator("#pause-game").click()
    expect(screen.locator("#paused-notice")).to_be_visible()
    expect(screen.locator("#clock")).to_be_hidden()
    phone.get_by_role("button", name="Resume").click()
    expect(screen.locator("#clock")).to_be_visible()

    cancel_game(table.game.pk, "A card was seen.")
    phone.locator("#rematch").click()
    screen.wait_for_url(lambda url: str(table.game.id) not in url)
    expect(screen.locator("#room-code")).to_have_text(phone.locator("#room-code").inner_text())
