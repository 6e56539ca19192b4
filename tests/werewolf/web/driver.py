"""Browser test helpers: drivers for the table page, and a layout and accessibility check for any page."""

from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from league.accounts.services import create_account, create_token
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from league.tables.selectors import get_snapshot
from tests.server_process import wait_until
from tests.tables import open_table
from werewolf.rules import load_board

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
SPECIAL_ROLES = ["wolf_king", "white_wolf_king", "seer", "witch", "hunter", "guard", "idiot", "knight"]
ALL_ROLES_BOARD = {"roles": {"wolf": 2, **dict.fromkeys(SPECIAL_ROLES, 1), "villager": 2}}
OPEN_FORM = ".turn:not(:disabled)"
FIND_SERIOUS_VIOLATIONS_SCRIPT = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .map(({id, nodes}) => [id, nodes.map(({html}) => html)])"""
# A phone, the same phone held sideways, the narrowest wide layout and a laptop.
VIEWPORT_SIZES = [(390, 700), (844, 390), (700, 900), (1280, 720)]
FIND_LAYOUT_FAULTS_SCRIPT = Path(__file__).with_name("find_layout_faults.js").read_text()
# Shifts the page's clock and the time in every later frame, so that the page's estimate of the server's time moves too.
ADVANCE_SERVER_TIME_SCRIPT = """(offsetMs) => {
    const [now, parse] = [Date.now, JSON.parse];
    Date.now = () => now() + offsetMs;
    JSON.parse = (text) => parse(text, (key, value) => (key === "now" ? Date.parse(value) + offsetMs : value));
}"""


def assert_usable(page):
    """Assert that the page has no horizontal overflow and no serious or critical axe violation."""
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth"), page.url
    if not page.evaluate("'axe' in window"):  # Injecting axe is slower than running it.
        page.evaluate(Axe().axe_script)
    violations = page.evaluate(FIND_SERIOUS_VIOLATIONS_SCRIPT)
    assert not violations, (page.url, violations)


def assert_legible(page):
    """Assert that at each of VIEWPORT_SIZES nothing at the table overlaps, is clipped, or is too small."""
    original_size = page.viewport_size
    for width, height in VIEWPORT_SIZES:
        page.set_viewport_size({"width": width, "height": height})
        faults = page.evaluate(FIND_LAYOUT_FAULTS_SCRIPT)
        assert not faults, (width, height, faults)
    page.set_viewport_size(original_size)


def advance_server_time(page, seconds):
    page.evaluate(ADVANCE_SERVER_TIME_SCRIPT, 1000 * seconds)


def get_seat_button(page, seat):
    return page.locator(f".seat[data-seat='{seat}']")


def play_out_of_turn(page, label, target=None):
    page.locator("#out-of-turn").get_by_role("button", name=label).click()
    if target:
        expect(page.locator("#confirm-out-of-turn")).to_be_disabled()
        page.locator(f"#out-of-turn-dialog [value='{target}']").click()
        if label == "Self-destruct":  # Every action has the same dialog, and axe is slow.
            assert_usable(page)
    page.locator("#confirm-out-of-turn").click()


def dismiss_role_card(page):
    page.get_by_role("button", name="See my role").click()
    page.get_by_role("button", name="Got it").click()


def end_window(game):
    """End the open window now. After `run_clock`, the server would restart the next one, as it starts in the future."""
    command_processor.execute(game.pk, lambda session, now: session.apply_step("resume", now))


def make_secret_pick(page, seat):
    """At a spoken table, peek, pick `seat` (0 for nobody) and confirm. Return the text of the peek panel."""
    page.locator(".secret-pick [data-peek]").hover()
    page.mouse.down()
    text = page.locator("#peek").inner_text()
    page.mouse.up()
    page.locator(f".secret-pick .picker [value='{seat}']").click()
    page.locator(".secret-pick [data-action=confirm]").click()
    return text


def play_until_game_over(page):
    """Submit the first enabled move of every turn until the game ends."""
    while page.wait_for_selector(f"{OPEN_FORM}, #ending:not([hidden])").get_attribute("id") != "ending":
        if target := page.query_selector(".seat.target:not(.mine)"):
            target.click()
        page.locator(".turn .moves button:enabled").first.click()


class TableDriver:
    """A table of accounts, dealt the deck in order. Seats in `pages` move in the browser, others over REST."""

    def __init__(self, site, browse, **fields):
        self._browse = browse
        accounts = [create_account(f"guest{number}") for number in range(len(load_board(fields.get("board")).seats))]
        self.game = open_table(accounts[0], open_seats=len(accounts) - 1, **fields)
        self._path = f"werewolf/games/{self.game.id}/"
        clients = {account.pk: site.client(create_token(account)) for account in accounts}
        for client in clients.values():
            client.post(self._path + "join/").raise_for_status()
        self.accounts = {seat.number: seat.player.account for seat in self.game.seats.all()}
        self._clients = {seat: clients[account.pk] for seat, account in self.accounts.items()}
        self.pages = {}
        self.checked_forms = set()

    def open_page(self, seat, **options):
        return self._browse(self.game.get_absolute_url(), self.accounts[seat], **options)

    def attach_page(self, seat, **options):
        """Open the seat's page, dismiss its role card, and make its later moves in that page."""
        page = self.pages[seat] = self.open_page(seat, **options)
        dismiss_role_card(page)
        return page

    def get_view(self, seat=0):
        return self._get_snapshot().get_view(seat)

    def get_events(self, kind, seat=0):
        return [event for event in self.get_view(seat)["events"] if event["kind"] == kind]

    def play_turns(self, action, choices=(), default=None, until_seat=None):
        """Play every turn that offers `action`, stopping when `until_seat` has one.

        A seat's choice is a target, a text or a dict of move fields.
        """
        while (turns := self._get_turns_offering(action)) and until_seat not in turns:
            for seat, turn in turns.items():
                choice = dict(choices).get(seat, default)
                fields = {int: {"target": choice}, str: {"text": choice}}.get(type(choice), choice or {})
                self._submit_move(seat, {"turn": turn["id"], "action": action, **fields})

    def advance_to_first_speech(self):
        """Play a night with no death and an election with no candidate. Return the first speaker's seat."""
        self.play_turns("kill", default=0)
        self.play_turns("seer", default=1)
        self.play_turns("witch_none")
        self.play_turns("sheriff_not")
        return self.get_view()["order"][0]

    def post_move(self, seat, move):
        response = self._clients[seat].post(self._path + "actions/", move)
        is_forced = move["action"] == "hunter" and not move["target"]  # The server may have ended that turn already.
        assert response.ok or (is_forced and response.status_code == 409), response.text

    def _get_snapshot(self):
        return get_snapshot(Game.objects.get(pk=self.game.pk))

    def _get_turns_offering(self, action):
        turns = self._get_snapshot().turns
        return {seat: turn for seat, turn in turns.items() if action in turn["actions"]}

    def _submit_move(self, seat, move):
        if seat not in self.pages or (move["action"] == "hunter" and not move["target"]):
            self.post_move(seat, move)
            return
        self._submit_form(self.pages[seat], move)
        wait_until(lambda: (self.get_view(seat)["turn"] or {}).get("id") != move["turn"])

    def _submit_form(self, page, move):
        action, target, text = move["action"], move.get("target"), move.get("text")
        buttons = page.locator(f"{OPEN_FORM} [data-action={action}]")
        buttons.first.wait_for()
        if target:
            get_seat_button(page, target).click()
        if (form := page.locator(".turn").get_attribute("data-actions")) not in self.checked_forms:
            self.checked_forms.add(form)
            assert_usable(page)
        if action == "direction":
            buttons.nth(["left", "right"].index(text)).click()
            return
        if text:
            page.locator(".turn textarea").fill(text)
        (buttons.first if target else buttons.last).click()
