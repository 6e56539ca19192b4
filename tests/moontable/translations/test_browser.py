"""Checks text that JavaScript renders, which the crawl in test_pages.py does not see."""

import json

import pytest

from league.tables.models import Game
from tests.moontable.translations.page_text import PageTextParser
from tests.tables import NO_PAUSES, set_league_settings
from tests.werewolf.web.driver import OPEN_FORM, PHONE
from werewolf.knowledge.services.reviews import process_due_reviews

INSTANT_PLAYBACK_PREFERENCES = json.dumps({"preferences": {"speed": "instant"}})


@pytest.mark.slow
def test_chinese_user_sees_no_english_from_sign_up_to_replay(site, visit):
    set_league_settings(**NO_PAUSES)
    page = visit(site, locale="zh-CN", reduced_motion="reduce", **PHONE)
    page.evaluate("stored => localStorage.moontable = stored", INSTANT_PLAYBACK_PREFERENCES)
    english = set()

    def click_and_collect(control):
        control.wait_for()
        english.update(PageTextParser(page.content()).find_english())
        control.click()

    click_and_collect(page.get_by_role("button", name="马上开局"))
    page.locator("[name=username]").fill("小月")
    page.locator("[name=password]").fill("a long enough secret")
    page.keyboard.press("Enter")
    click_and_collect(page.get_by_role("button", name="查看身份"))
    click_and_collect(page.get_by_role("button", name="知道了"))
    while page.wait_for_selector(f"{OPEN_FORM}, #ending:not([hidden])").get_attribute("id") != "ending":
        if target := page.query_selector(".seat.target:not(.mine)"):
            target.click()
        click_and_collect(page.locator(".turn .moves button:enabled").first)
    process_due_reviews()
    click_and_collect(page.get_by_role("link", name="回放", exact=True))
    page.get_by_label("对局进度").press("End")
    click_and_collect(page.get_by_role("button", name="上一步"))

    assert Game.objects.get().language == "zh"
    assert english == set()
