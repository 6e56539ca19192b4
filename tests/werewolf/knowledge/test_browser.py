"""What the AI learned, on the end screen and on the Evolution page."""

import pytest
from playwright.sync_api import expect

from tests.tables import create_finished_game
from tests.werewolf.web.driver import PHONE, assert_usable
from werewolf.knowledge.services.reviews import process_due_reviews


@pytest.mark.slow
def test_end_screen_shows_the_lesson_after_the_review_and_leads_to_a_game_against_generation_zero(site, visit, alice):
    page = visit(site, create_finished_game(alice, human_seat=5).get_absolute_url(), alice, **PHONE)
    learned = page.get_by_role("region", name="What the AI learned")
    expect(learned).to_contain_text("The AI is going over the game")
    process_due_reviews()
    expect(learned.locator(".badge").first).to_have_text("Witch · New lesson")
    assert_usable(page)
    learned.get_by_role("link", name="All lessons").click()
    expect(page.get_by_role("link", name="Example 1").first).to_be_visible()
    assert_usable(page)
    page.get_by_role("button", name="Play against it").click()
    expect(page.get_by_role("button", name="See my role")).to_be_visible()
