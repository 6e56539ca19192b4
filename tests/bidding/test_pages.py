"""The match page in a real browser."""

import hashlib
import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bidding.protocol.transcripts import verify_transcript
from bidding.rules.board import SEAT_BY_SIDE
from bidding.rules.match import Match
from bidding.rules.options import Options
from league.ratings.models import Change
from tests.bidding.helpers import EXAMPLE_BIDS, build_example_messages

PHONE_CONTEXT = {"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce"}


def submit_bid(page, round_index, amount):
    expect(page.locator("#round")).to_contain_text(f"Round {round_index + 1} of")
    page.locator("#amount").fill(str(amount))
    expect(page.locator("#submit-bid")).to_be_enabled()
    page.locator("#submit-bid").press("Enter")


@pytest.mark.slow
def test_two_players_finish_rated_match_with_reload_before_reveal(site, visit, alice, bob):
    host = visit(site, "/leagues/open/", alice)
    host.get_by_role("link", name="Offer or challenge").click()
    host.get_by_role("button", name="Play", exact=True).click()
    expect(host.locator("#round")).to_have_text("Waiting for an opponent")
    guest = visit(site, host.url, bob, **PHONE_CONTEXT)
    sent_frames = []
    guest.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent_frames.append(json.loads(frame))))
    # These APIs are unavailable on a plain-HTTP origin.
    guest.add_init_script("delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID")
    guest.get_by_role("button", name="Accept").click()

    submit_bid(guest, 0, 20)
    expect(host.locator("#right .state")).to_have_text("Sealed")
    assert [set(frame) for frame in sent_frames] == [{"action", "round", "hash"}]
    guest.reload()
    expect(guest.locator(".bid.own")).to_have_text("20")
    submit_bid(host, 0, 30)
    expect(guest.locator("#round-summary")).to_have_text("Your 20 is under 30: you take 50.")
    for round_index, (host_bid, guest_bid) in enumerate(EXAMPLE_BIDS[1:4], 1):
        submit_bid(host, round_index, host_bid)
        if round_index == 1:
            expect(guest.locator("#right .state")).to_have_text("Sealed")
            host.reload()
        submit_bid(guest, round_index, guest_bid)

    expect(guest.locator("#round")).to_have_text("You win")
    expect(host.locator(".score b")).to_have_text(["75", "125"])
    expect(host.locator("#verification")).to_have_class("good")
    expect(guest.locator("#left .state")).to_contain_text(f"(+{round(Change.objects.get(player=bob.player).gain)})")
    with host.expect_download() as download:
        host.get_by_role("link", name="Transcript").click()
    assert verify_transcript(json.loads(Path(download.value.path()).read_text()))["guest_score"] == 125

    host.get_by_role("button", name="Rematch").click()
    guest.get_by_role("button", name="Join the rematch").click()
    for page in (host, guest):
        expect(page.locator("#round")).to_have_text("Round 1 of 5")


@pytest.mark.slow
def test_phone_viewport_plays_master_and_opens_review(site, visit, alice):
    def assert_usable():
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert not Axe().run(page).response["violations"]

    page = visit(site, "/bidding/", alice, **PHONE_CONTEXT)
    page.get_by_role("button", name="Duel the Master").click()
    for round_index in range(4):
        submit_bid(page, round_index, 20)
        if round_index == 1:
            expect(page.locator("#chart rect")).to_have_count(4)
            assert_usable()
    expect(page.locator("#round")).to_have_text("Master wins")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".round-review")).to_have_count(5)
    assert_usable()


def test_client_hash_matches_hashlib_and_verifier_detects_tampering(site, visit):
    texts = ["", "a" * 55, "a" * 56, "a" * 64, "狼人杀" * 50]
    page = visit(site, "/bidding/")
    hashed = page.evaluate("async (texts) => texts.map((await import('/static/tables/sha256.js')).sha256Hex)", texts)
    assert hashed == [hashlib.sha256(text.encode()).hexdigest() for text in texts]

    def is_verified(**changes):
        events = [event for _, event in match.events[:8]]
        events = [event | changes.get(event["kind"], {}) for event in events]
        return page.evaluate(
            """async (events) => {
                const verifier = new (await import('/static/bidding/verifier.js')).RoundVerifier();
                events.forEach((event) => verifier.addEvent(event));
                return verifier.results[0].verified;
            }""",
            events,
        )

    match = Match(Options(100, 5))
    for side, message in build_example_messages()[2:6]:
        match.move(SEAT_BY_SIDE[side], message)
    assert is_verified()
    assert not is_verified(reveal={"nonce": "0" * 16})
    assert not is_verified(round_result={"host_bid": 19})
    assert not is_verified(round_result={"host_score": 1})


def test_invalid_size_blocks_form_only_when_selected(site, visit, alice):
    page = visit(site, "/leagues/open/bidding/new/", alice)
    page.get_by_label("Another size").check()
    page.locator("#id_total_points").fill("5")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".errorlist")).to_contain_text("10")

    page.get_by_label("Quick").check()
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#offer")).to_contain_text("50 points each")
