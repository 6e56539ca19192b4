"""Moderation in a real browser, with a player and a spectator connected in other browser contexts."""

import pytest
from playwright.sync_api import expect

from league.tables.models import Game
from tests.league.moderation.helpers import WOLF_MESSAGE, create_game_after_speech, get_admin_url
from tests.tables import ROLES, get_view
from tests.werewolf.web.conftest import browse, browse_site  # noqa: F401
from tests.werewolf.web.driver import DESKTOP, OPEN_FORM, assert_usable


def submit_action_form(page, label, reason=None):
    form = page.locator("details", has=page.get_by_text(label, exact=True)).first
    form.locator("summary").click()
    if reason:
        form.get_by_label("Reason").fill(reason)
    form.get_by_role("button", name="Confirm").click()


@pytest.mark.slow
def test_operator_actions_update_player_and_spectator_pages(browse, alice, operator):  # noqa: F811
    game = create_game_after_speech(alice)
    player, spectator = browse(game.get_absolute_url(), alice), browse(game.get_absolute_url())
    expect(player.locator(OPEN_FORM)).to_be_visible()
    expect(spectator.locator("body")).to_contain_text("You are all fools")

    admin_page = browse("/admin/", operator, device=DESKTOP)
    assert_usable(admin_page)
    admin_page.get_by_role("link", name=f"Werewolf {game.id.hex[:8]}").click()
    roles = admin_page.locator("#identities td.role")
    expect(roles).to_have_text(["?"] * 9)
    admin_page.get_by_role("button", name="Show the secrets").click()
    expect(roles).to_have_text([role.capitalize() for role in ROLES])
    expect(admin_page.locator("#identities tbody tr").first).to_contain_text("alice")
    expect(admin_page.get_by_text(WOLF_MESSAGE)).to_be_visible()
    expect(admin_page.get_by_text("Looked at the secrets.")).to_be_visible()
    assert_usable(admin_page)

    admin_page.locator("li", has_text="You are all fools").locator("summary").click()
    admin_page.get_by_role("button", name="Confirm").click()
    expect(spectator.locator("body")).not_to_contain_text("You are all fools")

    turn = get_view(game, 1)["turn"]
    submit_action_form(admin_page, "Skip the turn")
    expect(admin_page.get_by_text("Skipped a turn.")).to_be_visible()
    assert Game.objects.get().step_count > game.step_count
    assert get_view(game, 1)["turn"] != turn

    submit_action_form(admin_page, "Abort the game", reason="The club is closing")
    expect(admin_page.locator(".status-badge")).to_have_text("Aborted")
    for page in (player, spectator):
        expect(page.get_by_text("The club is closing").first).to_be_visible()
    assert_usable(browse(get_admin_url(game), operator))
