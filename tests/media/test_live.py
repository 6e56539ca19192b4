"""End-to-end tests with server and worker processes, a browser and the Zhipu stub server."""

import io
import subprocess
import sys

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from PIL import Image
from playwright.sync_api import expect

from media import periodic_jobs, services
from media.models import Picture
from media.slots import SLOT_NAMES, Slot
from tests.media.zhipu_stub_server import ALT_TEXT, IMAGE_COLOUR, KEY, make_error_response
from tests.server_process import build_process_environment
from tests.tables import create_finished_game, open_table
from tests.werewolf.web.driver import dismiss_role_card

JOB_TIMEOUT_MS = 60_000


@pytest.fixture
def zhipu_environment(zhipu):
    return {"ZHIPU_API_KEY": KEY, "ZHIPU_BASE_URL": zhipu.base_url, "ZHIPU_DRAW_SIZE": "512x512"}


def submit_generate_form(page, changelist, *slot_names):
    page.goto(f"/admin/media/{changelist}/")
    for slot_name in slot_names:
        page.locator("#result_list tbody tr").filter(has_text=slot_name).get_by_role("checkbox").check()
    page.locator("[name=action]").select_option(label="Generate avatar")
    page.get_by_role("button", name="Run").click()
    page.get_by_label("Style preset").select_option(label="Woodcut")
    page.locator("textarea").first.fill("A badger with a teapot.")
    page.get_by_role("button", name="Generate").click()


def is_generated_picture_visible(page, source):
    """Return whether the centre pixel of the image whose URL contains `source` has the stub server's colour."""
    image = page.locator(f'img[src*="{source}"]:visible').first
    image.scroll_into_view_if_needed()
    image.evaluate("image => image.decode()")
    screenshot = Image.open(io.BytesIO(image.screenshot())).convert("RGB")
    return screenshot.getpixel((screenshot.width // 2, screenshot.height // 2)) == pytest.approx(IMAGE_COLOUR, abs=12)


@pytest.mark.slow
def test_avatars_generated_in_admin_appear_at_table_and_on_leaderboard(
    start_site, visit, zhipu, zhipu_environment, operator, alice
):
    create_finished_game(alice, rated=True)
    table = open_table(alice, human_seat=4)
    personality = table.seats.exclude(personality="").first().personality
    site = start_site(worker=True, env=zhipu_environment)
    alice_picture_path = f"/player/{alice.player.pk}/"
    player = visit(site, "/leagues/open/standings/", alice, reduced_motion="reduce")
    assert not is_generated_picture_visible(player, alice_picture_path)

    admin = visit(site, "/admin/", operator)
    zhipu.gates["draw"].clear()
    zhipu.queued_responses["draw"].append(make_error_response(429, 1113))
    submit_generate_form(admin, "playeravatar", "alice")
    expect(admin.locator(".candidate.drawing progress")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    zhipu.open_gates()
    expect(admin.get_by_text("out of credit")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    admin.get_by_role("button", name="Retry").click()
    admin.get_by_role("button", name="Accept").click(timeout=JOB_TIMEOUT_MS)
    expect(admin.locator(".current").get_by_alt_text(ALT_TEXT)).to_be_visible()
    assert zhipu.calls["draw"][1].body["prompt"].startswith("A badger with a teapot. Bold woodcut")

    submit_generate_form(admin, "artwork", str(SLOT_NAMES[Slot("personality", personality)]), "Card back")
    expect(admin.locator(".candidate.ready")).to_have_count(2, timeout=JOB_TIMEOUT_MS)
    admin.get_by_role("button", name="Accept each newest").click()
    expect(admin.locator(".candidate.ready.current")).to_have_count(2)

    player.goto("/leagues/open/standings/")
    assert is_generated_picture_visible(player, alice_picture_path)
    player.goto(table.get_absolute_url())
    dismiss_role_card(player)
    assert is_generated_picture_visible(player, alice_picture_path)
    assert is_generated_picture_visible(player, f"/personality/{personality}/")
    assert KEY not in site.log() + admin.content()


def test_job_resumes_after_sigkill_during_generation_and_check(transactional_db, zhipu, zhipu_environment, tmp_path):
    def start_worker():
        command = [sys.executable, "-m", "moontable", "worker"]
        # With this data directory, the worker shares the `MEDIA_ROOT` that the `zhipu` fixture sets.
        environment = build_process_environment(**zhipu_environment, MOONTABLE_DATA=str(tmp_path))
        workers.append(subprocess.Popen(command, env=environment))

    workers = []
    services.request_pictures({Slot("role", "wolf"): "a wolf"})
    zhipu.gates["draw"].clear()
    zhipu.gates["look"].clear()
    try:
        for step in ("draw", "look"):
            start_worker()
            zhipu.wait_for_calls(step)
            workers[-1].kill()
            workers[-1].wait()
            zhipu.gates[step].set()
            assert (
                DBTaskResult.objects.running().update(started_at=timezone.now() - periodic_jobs.HEARTBEAT_TIMEOUT) == 1
            )
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()

    # The second worker process recovered from the first kill. Recover from the second kill in this process.
    periodic_jobs.requeue_stalled_picture_jobs()
    assert periodic_jobs.run_picture_job()
    assert Picture.objects.values_list("status", "alt_text").get() == ("ready", ALT_TEXT)
    assert [len(zhipu.calls[step]) for step in ("draw", "file", "look")] == [2, 1, 2]
