"""Browser test of the editable claim chips and of the questions put to a player."""

from playwright.sync_api import expect

from tests.server_process import wait_until
from tests.werewolf.web.driver import TableDriver, assert_legible, assert_usable


def test_edited_chips_and_preset_answer_are_sent_with_unchanged_text(site, browse):
    table = TableDriver(site, browse)
    table.advance_to_first_speech()
    asker, seat, first, second = table.get_view()["order"][:4]
    table.play_turns("speech", default=f"Seat {seat}, what is your role?", until_seat=seat)
    page = table.open_page(seat)
    chips, dialog = page.locator(".claim-preview .badge"), page.locator("#claim-dialog")
    expect(page.locator("#log .badge")).to_have_text([f"Asks {seat}: role?"])
    expect(page.locator(".open-questions p")).to_have_text(f"Seat {asker} asks: what is your role?")

    text = f"I suspect seat {first}. I trust seat {second}."
    page.locator(".turn textarea").fill(text)
    page.get_by_role("button", name=f"Remove: Trusts {second}").tap()
    page.get_by_role("button", name=f"Suspects {first}", exact=True).tap()
    dialog.get_by_role("button", name="Will vote …").tap()
    dialog.get_by_role("button", name=f"Will vote {first}").tap()
    page.get_by_role("button", name="+ Claim or question").tap()
    dialog.get_by_role("button", name="view of").tap()
    dialog.locator(f".picker [value='{second}']").first.tap()
    expect(page.locator("#save-claim")).to_be_disabled()
    dialog.locator(f".picker [value='{asker}']").last.tap()
    assert_usable(page)
    page.locator("#save-claim").tap()

    page.reload()
    expect(chips).to_have_text([f"Will vote {first}", f"Asks {second}: view of {asker}?"])
    refusal = f"Seat {asker}, I'm not showing my card yet."
    page.get_by_role("button", name=refusal).tap()
    assert_legible(page)
    page.get_by_role("button", name="Speak", exact=True).tap()

    (speech,) = wait_until(lambda: table.get_events("speech")[1:])
    assert speech["text"] == f"{text} {refusal}"
    assert speech["claims"] == [{"kind": "vote", "target": first}]
    assert speech["questions"] == [{"target": second, "topic": "opinion", "about": asker}]
    assert speech["answers"] == [{"seat": asker, "topic": "role"}]
