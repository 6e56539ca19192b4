"""One whole Werewolf game in each engine that the default suite does not use, against a real server."""

import json

import pytest
from django.urls import reverse
from selenium.common import exceptions
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from browser_checks.webdrivers import start_firefox, start_webkit
from league.accounts.services import create_account
from tests.tables import NO_PAUSES, get_view, open_table, set_league_settings
from tests.werewolf.web.driver import OPEN_FORM
from werewolf.knowledge.services.reviews import process_due_reviews

TIMEOUT_SECONDS = 120
PASSWORD = "a long enough secret"
SEER_SEAT = 4
SPEECHES = {"en": "I am the seer. I checked seat 1: wolf.", "zh": "我是预言家，1号查杀。"}
FINISH_TRANSITIONS_SCRIPT = "for (const each of document.getAnimations()) if (each.transitionProperty) each.finish()"
# Raised when the page re-renders or animates an element between two commands.
TRANSIENT_EXCEPTIONS = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementNotInteractableException,
    exceptions.ElementClickInterceptedException,
)


class BrowserPage:
    """WebDriver commands that wait for their element, and that fail as soon as the page has recorded an error."""

    def __init__(self, driver, screenshot_directory):
        self.driver = driver
        self._screenshot_directory = screenshot_directory

    def get_errors(self):
        return json.loads(self.driver.execute_script("return sessionStorage.errors"))

    def wait_until(self, condition, description):
        def check_condition(_driver):
            assert self.get_errors() == []
            return condition()

        wait = WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.2, TRANSIENT_EXCEPTIONS)
        return wait.until(check_condition, f"{description} at {self.driver.current_url}")

    def find_visible(self, selector):
        elements = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return next((element for element in elements if element.is_displayed()), None)

    def wait_for(self, selector):
        return self.wait_until(lambda: self.find_visible(selector), f"{selector} is not visible")

    def click(self, selector):
        def try_click():
            if element := self.find_visible(selector):
                self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
                element.click()
            return element

        self.wait_until(try_click, f"{selector} is not clickable")

    def check_layout(self, name):
        """Assert that the page has no horizontal overflow, after saving a screenshot if one is requested."""
        if self._screenshot_directory:
            self.driver.execute_script(FINISH_TRANSITIONS_SCRIPT)
            self.driver.save_screenshot(self._screenshot_directory / f"{self.driver.name}-{name}.png")
        overflow = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"
        assert self.driver.execute_script(overflow) <= 0, name


def play_turn(page, game, speech):
    """Submit the open form, and wait until the page has removed it."""
    form = page.wait_for(OPEN_FORM)
    turn = get_view(game, SEER_SEAT)["turn"]
    if "speech" in turn["actions"]:
        page.wait_for(".turn textarea").send_keys(speech)
        page.wait_for(".claim-preview .badge")
    elif page.find_visible(".seat.target:not(.mine)"):
        page.click(".seat.target:not(.mine)")
    page.check_layout("-".join(turn["actions"]))
    page.click(".turn .moves button:enabled")
    page.wait_until(lambda: is_detached(form), "The submitted form is still shown")


def is_detached(element):
    try:
        element.is_enabled()
    except exceptions.StaleElementReferenceException:
        return True
    return False


@pytest.mark.timeout(900)
# Selenium's WebKitGTK class passes this deprecated argument itself.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")
@pytest.mark.parametrize(
    ("start_browser", "language", "window_size"),
    [(start_firefox, "en", (1280, 860)), (start_webkit, "zh", (450, 860))],  # About WebKit's narrowest window.
    ids=["firefox", "webkit"],
)
def test_whole_game_has_no_script_error(
    start_site, start_browser, language, window_size, tmp_path, screenshot_directory
):
    set_league_settings(**NO_PAUSES, lineup="textbook")
    account = create_account("alice", PASSWORD, language={"en": "en", "zh": "zh-hans"}[language])
    game = open_table(account, human_seat=SEER_SEAT, language=language)
    site = start_site(env={"DJANGO_SETTINGS_MODULE": "browser_checks.server_settings"})

    with start_browser(tmp_path) as driver:
        page = BrowserPage(driver, screenshot_directory)
        driver.set_window_size(*window_size)
        driver.get(site.url)
        page.check_layout("home")
        driver.execute_script("localStorage.moontable = JSON.stringify({preferences: {speed: 'instant'}})")
        driver.get(f"{site.url}{reverse('sign-in')}?next={game.get_absolute_url()}")
        page.wait_for("[name=username]").send_keys("alice")
        page.wait_for("[name=password]").send_keys(PASSWORD, Keys.ENTER)
        page.wait_for("#role-turn-over")
        page.check_layout("role-face-down")
        assert not page.find_visible("#role-face")  # WebKit without a GPU would draw a face that is only rotated away.
        page.click("#role-turn-over")
        page.wait_for("#role-done")
        page.check_layout("role-face-up")
        page.click("#role-done")
        while page.wait_for(f"{OPEN_FORM}, #ending").get_attribute("id") != "ending":
            play_turn(page, game, SPEECHES[language])

        page.wait_for("#game-result")
        page.check_layout("ending")
        game.refresh_from_db()
        speeches = [event for event in get_view(game)["events"] if event["kind"] == "speech"]
        assert game.status == "finished"
        assert {speech["text"] for speech in speeches if speech["seat"] == SEER_SEAT} == {SPEECHES[language]}

        process_due_reviews()
        page.click("#after-game [href$='/replay/']")
        page.wait_for("#deal-verdict.good")
        page.click("#chapters button:last-child")
        page.wait_for("#chapters button:last-child[aria-pressed=true]")
        page.check_layout("replay")
        assert page.get_errors() == []

        # An empty list means something only if the recorder works in this engine.
        driver.execute_script(
            "document.head.append(Object.assign(document.createElement('script'), {src: '/none.js'}))"
        )
        assert "none.js" in WebDriverWait(driver, TIMEOUT_SECONDS).until(lambda _driver: page.get_errors())[0]
