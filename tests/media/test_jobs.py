"""The picture task and its queue: error handling, retries and concurrency."""

import base64
import itertools
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.utils import timezone, translation
from django_tasks_db.models import DBTaskResult

from league.errors import ServiceError
from media import images, jobs, periodic_jobs, selectors, services
from media.models import Picture
from media.slots import Slot
from media.zhipu.errors import ERROR_MESSAGES
from tests.media.helpers import read_image
from tests.media.zhipu_stub_server import (
    ALT_TEXT,
    KEY,
    StubResponse,
    make_chat_response,
    make_error_response,
    make_picture_file,
)

WARY_SLOT = Slot("personality", "wary")

PERMANENT_ERRORS = [
    *((make_error_response(401, code), "wrong_key") for code in range(1000, 1006)),
    *((make_error_response(429, code), "account_locked") for code in (1110, 1111, 1112, 1121)),
    (make_error_response(429, 1113), "no_credit"),
    (StubResponse(429, {"code": 1113, "message": "the flat form"}), "no_credit"),
    *((make_error_response(400, code), "bad_parameter") for code in (1210, 1213, 1214, 1215)),
    (make_error_response(400, 1211), "unknown_model"),
    (make_error_response(400, 1261), "prompt_too_long"),
    (make_error_response(403, 1220), "no_access"),
    (make_error_response(400, 1301), "moderation"),
    (StubResponse(200, {"data": [], "content_filter": [{"role": "user", "level": 0}]}), "moderation"),
    *((make_error_response(429, code), "quota") for code in (1304, 1308, 1310, *range(1316, 1322))),
    *((make_error_response(429, code), "subscription") for code in (1309, 1311, 1314)),
    (make_error_response(429, 1313), "account_restricted"),
    (make_error_response(429, 1315), "wrong_key_type"),
    (StubResponse(200, {"data": [{"b64_json": "not base64"}]}), "not_an_image"),
    (StubResponse(401, b"Unauthorized"), "wrong_key"),
    (StubResponse(200, b"<html>Sign in to the hotel's network</html>"), "bad_reply"),
    (StubResponse(200, {"data": [{"url": None}]}), "bad_reply"),
    (StubResponse(200, b"[" * 100_000), "bad_reply"),
    (StubResponse(200, itertools.repeat(b" " * 65536)), "too_large"),
    (make_error_response(400, 1214, "NUL \0 and half a pair \ud83d"), "bad_parameter"),
]
TRANSIENT_ERRORS = [
    *((make_error_response(429, code), "rate_limit") for code in (1302, 1303)),
    *((make_error_response(429, code), "overloaded") for code in (1305, 1312)),
    *((make_error_response(500, code), "server_fault") for code in (500, 1200, 1230, 1234)),
    (StubResponse(502, b"<html>Bad gateway</html>"), "server_fault"),
    (StubResponse(200, b"{", {"Content-Length": 99}), "unreachable"),
]


@pytest.fixture
def generate_picture(drain_queue):
    def request_and_run(slot=WARY_SLOT):
        (picture,) = services.request_pictures({slot: "a rabbit"})
        drain_queue()
        return Picture.objects.get(pk=picture.pk)

    return request_and_run


@pytest.fixture
def old_avatar(db):
    return services.upload_avatar(WARY_SLOT, make_picture_file())


@pytest.mark.parametrize(
    ("slot", "requested_size", "stored_sizes"),
    [
        (WARY_SLOT, "1024x1024", {"40": (80, 80), "96": (192, 192), "256": (512, 512)}),
        (Slot("role", "seer"), "864x1152", {"40": (80, 80), "large": (640, 960)}),
        (Slot("backdrop", "night"), "1440x720", {"large": (1440, 720)}),
    ],
)
def test_job_generates_crops_and_checks_without_accepting(generate_picture, zhipu, slot, requested_size, stored_sizes):
    picture = generate_picture(slot)

    assert (picture.status, picture.alt_text, picture.problem) == ("ready", ALT_TEXT, "")
    assert {size: read_image(picture.get_file_path(size)).size for size in stored_sizes} == stored_sizes
    assert zhipu.calls["draw"][0].body["size"] == requested_size
    assert len(zhipu.calls["look"]) == 1
    assert KEY not in str(zhipu.calls["file"])
    assert selectors.get_current_picture(slot) is None
    assert not DBTaskResult.objects.exists()


@pytest.mark.parametrize("slot", [WARY_SLOT, Slot("role", "seer"), Slot("backdrop", "night")])
def test_slot_sizes_are_valid_for_glm_image(generate_picture, settings, slot):
    settings.ZHIPU["drawModel"] = "glm-image"
    assert generate_picture(slot).status == "ready"


@pytest.mark.parametrize(("field", "prefix"), [("b64_json", ""), ("url", "data:image/jpeg;base64,")])
def test_inline_image_is_stored_without_download(generate_picture, zhipu, field, prefix):
    encoded = base64.b64encode(make_picture_file() + bytes(2**21)).decode()
    zhipu.queued_responses["draw"] += [StubResponse(200, {"data": [{field: prefix + encoded}]})] * 2
    picture = generate_picture()
    assert (picture.status, picture.alt_text, picture.problem) == ("ready", ALT_TEXT, "")
    assert services.draw_picture("a moon").original.exists()
    assert not zhipu.calls["file"]


@pytest.mark.parametrize("level", [0, "0", 2])
def test_content_filter_flag_survives_retry_and_is_reported(generate_picture, zhipu, level):
    flags = [{"role": "user", "level": 3}, {"role": "assistant", "level": level}]
    reply = StubResponse(200, {"data": [{"url": f"{zhipu.files_url}/0.png"}], "content_filter": flags})
    zhipu.queued_responses["draw"] += [reply] * 2
    zhipu.queued_responses["file"] += [StubResponse(503), *[StubResponse(200, make_picture_file())] * 2]
    for picture in (generate_picture(), services.draw_picture("a moon")):
        assert (picture.status, picture.problem_code) == ("ready", "flagged")
        assert f"level {level}" in picture.problem


@pytest.mark.parametrize(("status", "code"), [(400, 1211), (403, 1220), (429, 1311)])
def test_unavailable_vision_model_falls_back(generate_picture, zhipu, status, code):
    zhipu.queued_responses["look"].append(make_error_response(status, code))
    assert generate_picture().alt_text == ALT_TEXT
    assert [call.body["model"] for call in zhipu.calls["look"]] == ["glm-4v-flash", "glm-4.6v-flash"]


@pytest.mark.parametrize(
    ("model", "expected"),
    [("glm-5v-turbo", {"thinking": {"type": "disabled"}}), ("glm-5.3-flash", {"reasoning_effort": "low"})],
)
def test_vision_model_thinks_as_little_as_it_allows(generate_picture, zhipu, settings, model, expected):
    settings.ZHIPU["visionModel"] = model
    assert generate_picture().alt_text == ALT_TEXT
    (call,) = zhipu.calls["look"]
    assert expected.items() <= call.body.items()


@pytest.mark.parametrize(("response", "code"), PERMANENT_ERRORS)
def test_permanent_error_is_not_retried_and_keeps_current_picture(generate_picture, zhipu, old_avatar, response, code):
    zhipu.queued_responses["draw"].append(response)
    picture = generate_picture()

    assert (picture.status, picture.problem_code) == ("failed", code)
    assert picture.problem.startswith(str(ERROR_MESSAGES[code]))
    assert len(zhipu.calls["draw"]) == 1
    assert selectors.get_current_picture(WARY_SLOT) == old_avatar


@pytest.mark.parametrize(("response", "code"), TRANSIENT_ERRORS)
def test_transient_error_is_retried_up_to_max_attempts(generate_picture, zhipu, response, code):
    zhipu.queued_responses["draw"].extend([response] * (jobs.MAX_ATTEMPTS + 1))

    assert generate_picture().problem_code == code
    assert len(zhipu.calls["draw"]) == jobs.MAX_ATTEMPTS
    assert generate_picture().status == "ready"


def test_task_row_queued_by_version_0_1_0_runs(db):
    picture = Picture.objects.create(kind="role", key="wolf", prompt="a wolf")
    DBTaskResult.objects.create(
        task_path="media.jobs.draw_picture",
        args_kwargs={"args": [str(picture.pk)], "kwargs": {}},
        queue_name="pictures",
        backend_name="default",
        run_after=datetime(9999, 1, 1, tzinfo=UTC),  # The stored value for "no delay".
    )

    assert periodic_jobs.run_picture_job()
    assert Picture.objects.values_list("status", "alt_text").get() == ("ready", ALT_TEXT)


def test_retry_honours_retry_after_header(db, zhipu):
    zhipu.queued_responses["draw"].append(make_error_response(429, 1302)._replace(headers={"Retry-After": 90}))
    services.request_pictures({WARY_SLOT: "a rabbit"})

    assert periodic_jobs.run_picture_job()
    assert not periodic_jobs.run_picture_job()
    assert DBTaskResult.objects.get().run_after > timezone.now() + timedelta(seconds=60)


@pytest.mark.parametrize(
    ("responses", "code"),
    [
        ([StubResponse(404)] * 4, "dead_link"),
        ([StubResponse(403)], "dead_link"),
        ([StubResponse(200, b"<Error>expired</Error>", {"Content-Type": "image/png"})], "not_an_image"),
        ([StubResponse(200, make_picture_file((900, 900))[:2000])], "not_an_image"),
        ([StubResponse(200, b"", {"Content-Length": 10**10})], "too_large"),
        ([StubResponse(404), StubResponse(404)], ""),
        ([StubResponse(503)], ""),
    ],
)
def test_download_error_does_not_regenerate_image(generate_picture, zhipu, old_avatar, responses, code):
    zhipu.queued_responses["file"].extend(responses)
    picture = generate_picture()

    assert (picture.status, picture.problem_code) == ("failed" if code else "ready", code)
    assert len(zhipu.calls["draw"]) == 1
    assert selectors.get_current_picture(WARY_SLOT) == old_avatar


@pytest.mark.parametrize(
    ("response", "code", "alt_text"),
    [
        (make_chat_response('{"suitable": false, "alt": "A blur", "reason": "no rabbit"}'), "unsuitable", "A blur"),
        (
            make_chat_response(
                '<think>{hm}</think><|begin_of_box|>{"suitable": "true", "alt": "兔\\u0000子"}<|end_of_box|>'
            ),
            "",
            "兔子",
        ),
        (make_chat_response('{"suitable": False，"alt": "A blur", "reason": "no rab'), "unsuitable", "A blur"),
        (make_chat_response('Sure! {"suitable": true, "alt": "A rabbit",}'), "", "A rabbit"),
        (make_chat_response([{"type": "text", "text": "Just a rabbit."}]), "no_verdict", "Just a rabbit."),
        (make_chat_response("", "sensitive"), "moderation", ""),
        (make_chat_response("<think>never finished"), "bad_reply", ""),
        (make_chat_response("A rab", "network_error"), "", ALT_TEXT),
        (make_error_response(429, 1113), "no_credit", ""),
    ],
)
def test_generated_picture_is_ready_for_every_check_response(generate_picture, zhipu, response, code, alt_text):
    zhipu.queued_responses["look"].append(response)
    picture = generate_picture()

    assert (picture.status, picture.problem_code, picture.alt_text) == ("ready", code, alt_text)
    assert len(zhipu.calls["draw"]) == len(zhipu.calls["file"]) == 1


def test_alt_text_is_requested_in_active_language(generate_picture, zhipu):
    with translation.override("zh-hans"):
        generate_picture()
    assert "Simplified Chinese" in str(zhipu.calls["look"][0].body)


def test_echoed_key_is_not_stored_or_logged(generate_picture, settings, caplog):
    caplog.set_level("DEBUG")
    settings.ZHIPU["apiKey"] = "mistaken.VerySecret"
    picture = generate_picture()

    assert "Wrong key: Bearer [key]" in picture.problem
    assert "VerySecret" not in picture.problem + caplog.text


def test_missing_key_queues_nothing(db, settings):
    del settings.ZHIPU["apiKey"]
    with pytest.raises(ServiceError, match="ZHIPU_API_KEY"):
        services.request_pictures({WARY_SLOT: "a rabbit"})
    assert not Picture.objects.exists()


def test_unexpected_exception_fails_picture_and_queue_continues(generate_picture, settings):
    root = settings.MEDIA_ROOT
    root.write_text("a file where the directory should be")
    assert generate_picture().problem_code == "fault"
    root.unlink()
    assert generate_picture().status == "ready"


def test_picture_discarded_during_download_leaves_no_files(drain_queue, settings, monkeypatch):
    decode_image = images.decode_image
    (picture,) = services.request_pictures({WARY_SLOT: "a rabbit"})
    monkeypatch.setattr(images, "decode_image", lambda data: services.discard_picture(picture) or decode_image(data))
    drain_queue()

    assert not settings.MEDIA_ROOT.exists()
    assert not DBTaskResult.objects.exists()


def test_concurrency_limit_counts_other_workers_until_heartbeat_timeout(drain_queue, settings):
    services.request_pictures({WARY_SLOT: "a rabbit"}, candidates=settings.PICTURE_JOBS_AT_ONCE + 1)
    for job in DBTaskResult.objects.all()[1:]:
        job.claim("another worker")
    periodic_jobs.requeue_stalled_picture_jobs()
    assert not periodic_jobs.run_picture_job()

    DBTaskResult.objects.running().update(started_at=timezone.now() - periodic_jobs.HEARTBEAT_TIMEOUT)
    periodic_jobs.requeue_stalled_picture_jobs()
    drain_queue()
    assert set(Picture.objects.values_list("status", flat=True)) == {"ready"}


def test_concurrent_workers_respect_limit_and_heartbeat_prevents_requeue(transactional_db, zhipu, settings):
    def run_one_job():
        try:
            return periodic_jobs.run_picture_job()
        finally:
            connection.close()

    limit, worker_count = settings.PICTURE_JOBS_AT_ONCE, 8
    services.request_pictures({WARY_SLOT: "a rabbit"}, candidates=worker_count)
    zhipu.gates["draw"].clear()
    with ThreadPoolExecutor(worker_count) as pool:
        try:
            finished = as_completed([pool.submit(run_one_job) for _ in range(worker_count)], timeout=60)
            assert not any(next(finished).result() for _ in range(worker_count - limit))
            zhipu.wait_for_calls("draw", count=limit)
            DBTaskResult.objects.running().update(started_at=timezone.now() - periodic_jobs.HEARTBEAT_TIMEOUT)
            periodic_jobs.requeue_stalled_picture_jobs()
            assert DBTaskResult.objects.running().count() == limit
        finally:
            zhipu.open_gates()
    assert Picture.objects.filter(status="ready").count() == len(zhipu.calls["draw"]) == limit


def test_job_fails_as_interrupted_after_max_attempts(drain_queue, zhipu):
    services.request_pictures({WARY_SLOT: "a rabbit"})
    Picture.objects.update(attempts=jobs.MAX_ATTEMPTS)
    drain_queue()

    assert Picture.objects.get().problem_code == "interrupted"
    assert not zhipu.calls
