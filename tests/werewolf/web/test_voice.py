"""Browser tests of narration, the chime and dictation, against stubs with the limits of Chrome and Safari."""

import json

import pytest
from playwright.sync_api import expect

from league.tables.services import cancel_game
from tests.werewolf.web.driver import OPEN_FORM, TableDriver, dismiss_role_card

# As in Safari, audio starts only in a click or after one that started it. As in Chrome, no utterance ever ends.
BROWSER_STUB_SCRIPT = """
    const isGesture = () => Boolean(window.event?.isTrusted) && ["click", "change"].includes(window.event.type);
    let isSpeechAllowed = false;
    Object.assign(window, {utterances: [], toneCount: 0});
    Object.defineProperty(speechSynthesis, "speaking", {value: true});
    speechSynthesis.speak = ({text}) => (isSpeechAllowed ||= isGesture()) && utterances.push(text);
    window.AudioContext = class extends AudioContext { isAllowed = isGesture(); };
    OscillatorNode.prototype.start = function () { toneCount += this.context.isAllowed; };
    OscillatorNode.prototype.stop = () => {};
    window.SpeechRecognition = class { start() { window.recognition = this; } stop() {} };
    Object.defineProperty(document, "hidden", {value: true});
    localStorage.moontable = %s;
"""
DICTATION_ERRORS = {
    "no-speech": "No speech was heard",
    "network": "Check the network",
    "language-not-supported": "table's language",
    "not-allowed": "use the microphone",
    "audio-capture": "No microphone",
    "bad-grammar": "bad-grammar",
}


@pytest.mark.slow
def test_one_tap_unlocks_audio_narration_times_out_and_dictation_errors_name_cause(site, browse):
    table = TableDriver(site, browse)
    table.advance_to_first_speech()
    seat = table.get_view()["order"][1]
    preferences = json.dumps({"preferences": {"speed": "1", "narrate": True, "hints": False}})
    page = table.open_page(seat, init_script=BROWSER_STUB_SCRIPT % json.dumps(preferences), has_fake_clock=True)
    page.get_by_role("button", name="Settings and rules").click()
    page.keyboard.press("Escape")

    text = "I have listened. " + "and so on, " * 20 + "that is all."
    table.play_turns("speech", default=text, until_seat=seat)
    expect(page.locator("#log .words")).to_have_count(1)
    assert page.evaluate("toneCount") == 2
    for _ in range(4):
        page.clock.fast_forward(20_000)
    expect(page.locator(OPEN_FORM)).to_be_visible()
    utterances = page.evaluate("utterances")[1:]  # The first one is silent.
    assert " ".join(utterances).split() == text.split() and max(map(len, utterances)) < 160

    for error, message in DICTATION_ERRORS.items():
        page.get_by_role("button", name="Dictate").click()
        page.evaluate("error => { recognition.onerror({error}); recognition.onend(); }", error)
        expect(page.locator("#error-message")).to_contain_text(message)


def test_guide_explains_first_event_and_abort_skips_playback_and_offers_no_review(site, browse):
    table = TableDriver(site, browse)
    page = table.open_page(8, speed="0.01")
    dismiss_role_card(page)
    expect(page.locator("#guide")).to_contain_text("the wolves secretly pick a victim")
    table.advance_to_first_speech()
    cancel_game(table.game.pk, "The hall closed.")
    expect(page.locator("#current-event")).to_have_text("The hall closed.")
    expect(page.locator("#guide")).to_be_hidden()
    expect(page.locator("#ending").get_by_role("link")).to_have_text(["Replay", "Score and chat", "Lobby"])
    expect(page.get_by_text("Add your own review")).to_be_hidden()
