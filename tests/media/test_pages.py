"""The picture route, the upload page and the admin, over HTTP."""

import re
from hashlib import sha256
from xml.etree import ElementTree

import pytest
import requests
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from league.accounts.models import Player
from league.accounts.services import create_account, delete_account
from media import selectors, services, views
from media.art.portraits import render_player_portrait
from media.models import Picture, Style
from media.prompts import build_subject_prompt
from media.slots import PICTURE_SIZES, SLOT_NAMES, Slot, get_player_slot
from moontable.http import MAX_BODY_BYTES
from tests.forms import get_form
from tests.media.zhipu_stub_server import ALT_TEXT, KEY, make_error_response, make_picture_file

AVATAR_URL = "/avatar/"
REVIEW_URL = "/admin/media/picture/"
WOLF_SLOT = Slot("role", "wolf")


def make_upload(colour="red"):
    return {"file": SimpleUploadedFile("photo.jpg", make_picture_file(colour=colour))}


def get_avatar_url(account):
    return reverse("picture", args=["player", account.player.pk, 96])


def test_every_slot_has_distinct_svg_in_every_size(db, client):
    drawings = {}
    for slot in SLOT_NAMES:
        for size in PICTURE_SIZES[slot.kind]:
            drawings[slot] = client.get(reverse("picture", args=[*slot, size])).content
            assert ElementTree.fromstring(drawings[slot]).tag.endswith("svg")
    assert len(set(drawings.values())) == len(SLOT_NAMES)


@pytest.mark.parametrize("size", ["40", "large"])
def test_role_without_slot_gets_generic_svg(db, client, size):
    def get_svg(role):
        response = client.get(reverse("picture", args=["role", role, size]))
        assert (response.status_code, response["Content-Type"]) == (200, "image/svg+xml")
        return response.content

    assert get_svg("cupid") == get_svg("wild_child")
    assert get_svg("cupid") not in [get_svg(slot.key) for slot in SLOT_NAMES if slot.kind == "role"]


def test_every_slot_has_distinct_suggested_prompt():
    assert len({build_subject_prompt(slot, "") for slot in SLOT_NAMES}) == len(SLOT_NAMES)


def test_player_portraits_equal_those_of_version_0_1_0():
    portraits = "".join(render_player_portrait(f"player {index}") for index in range(300))
    assert sha256(portraits.encode()).hexdigest()[:16] == "388b3da7a7800031"


def test_player_portrait_is_deterministic_and_omits_name():
    portraits = [render_player_portrait(f"<玩家{number}>") for number in range(200)]
    assert len(set(portraits)) >= 199
    assert portraits[7] == render_player_portrait("<玩家7>")
    assert not any("玩家" in "".join(ElementTree.fromstring(portrait).itertext()) for portrait in portraits)


@pytest.mark.parametrize(
    "path",
    ["personality/king/40", "role/king/41", "role/wolf/41", "backdrop/day/40", "player/x/40", f"player/{'9' * 30}/40"],
)
def test_unknown_slot_or_size_returns_404(db, client, path):
    assert client.get(f"/pictures/{path}/").status_code == 404


def test_etag_matches_until_picture_changes(account, client):
    drawn = client.get(get_avatar_url(account))
    cached = {"If-None-Match": drawn["ETag"]}
    assert "no-cache" in drawn["Cache-Control"]
    assert client.get(get_avatar_url(account), headers=cached).status_code == 304

    client.post(AVATAR_URL, make_upload())
    assert client.get(get_avatar_url(account), headers=cached)["Content-Type"] == "image/webp"

    client.post(AVATAR_URL, {"remove": ""})
    assert client.get(get_avatar_url(account)).content == drawn.content


def test_invalid_upload_shows_error_and_keeps_picture(account, client):
    client.post(AVATAR_URL, make_upload())
    before = client.get(get_avatar_url(account)).content

    assert "is not a JPEG" in client.post(AVATAR_URL, {"file": SimpleUploadedFile("a.png", b"text")}).text
    assert "Choose a picture" in client.post(AVATAR_URL).text
    assert client.get(get_avatar_url(account)).content == before


def test_upload_above_body_limit_names_picture_limit(site, account, client):
    cookies = {name: morsel.value for name, morsel in client.cookies.items()}
    response = requests.post(site.url + AVATAR_URL, files={"file": bytes(MAX_BODY_BYTES)}, cookies=cookies, timeout=60)
    assert (response.status_code, "The file is larger than 25 MB." in response.text) == (413, True)


def test_uploads_are_rate_limited(account, client):
    statuses = [client.post(AVATAR_URL).status_code for _ in range(views.UPLOAD_RATE_LIMIT.max_attempts + 1)]
    assert statuses[-2:] == [400, 429]


def test_account_can_change_only_own_and_agent_avatars(account, client):
    agent, stranger = create_account("Helper", agent=True, owner=account), create_account("Stranger")

    assert client.post(f"{AVATAR_URL}?player={stranger.player.pk}", make_upload()).status_code == 404
    client.post(f"{AVATAR_URL}?player={agent.player.pk}", make_upload())
    client.logout()
    client.post(AVATAR_URL, make_upload())

    assert Picture.objects.get().slot == get_player_slot(agent.player)


def test_files_are_deleted_on_replacement_and_account_deletion(
    account, client, settings, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        client.post(AVATAR_URL, make_upload("red"))
        client.post(AVATAR_URL, make_upload("blue"))
    assert list(settings.MEDIA_ROOT.iterdir()) == [Picture.objects.get().directory]

    with django_capture_on_commit_callbacks(execute=True):
        delete_account(account, actor=account)
    assert not list(settings.MEDIA_ROOT.iterdir())


def test_missing_file_falls_back_to_builtin_svg(account, client):
    client.post(AVATAR_URL, make_upload())
    Picture.objects.get().get_file_path("96").unlink()
    assert client.get(get_avatar_url(account))["Content-Type"] == "image/svg+xml"


def test_operator_can_retry_accept_and_revert(operator, client, zhipu, drain_queue):
    def post_operation(operation, picture, **fields):
        return client.post(REVIEW_URL, {"operation": operation, "picture": picture.pk, **fields}, follow=True).text

    client.post(REVIEW_URL, {"operation": "upload", "slot": "role:wolf", **make_upload()})
    uploaded = Picture.objects.get()
    post_operation("accept", uploaded)
    zhipu.queued_responses["draw"].append(make_error_response(400, 1301, "<b>blocked</b>"))
    client.post(f"{REVIEW_URL}generate/?slot=role:wolf", {"style": "ink", "candidates": 1, "role-wolf": "Fangs."})
    drain_queue()
    failed = Picture.objects.get(status="failed")
    assert failed.prompt.startswith("Fangs. Chinese ink-wash")
    page = post_operation("accept", failed)
    assert "Only a finished candidate" in page
    assert "Change it before you retry. (HTTP 400 1301 &lt;b&gt;" in page
    assert KEY not in page

    post_operation("retry", failed, prompt="A gentle wolf")
    drain_queue()
    drawn = Picture.objects.exclude(pk=uploaded.pk).get(prompt="A gentle wolf")
    assert ALT_TEXT in post_operation("accept", drawn)
    assert selectors.get_current_picture(WOLF_SLOT) == drawn
    post_operation("revert", drawn)
    assert selectors.get_current_picture(WOLF_SLOT) == uploaded
    post_operation("revert", uploaded)
    assert selectors.get_current_picture(WOLF_SLOT) is None


@pytest.mark.parametrize("changelist", ["media/playeravatar", "accounts/player"])
def test_suggested_prompt_omits_player_name(operator, client, changelist):
    selection = {"action": "generate_avatar", "_selected_action": operator.player.pk}
    form = client.post(f"/admin/{changelist}/", selection, follow=True).context["form"]
    assert form[f"player-{operator.player.pk}"].initial.startswith("Head-and-shoulders portrait of a friendly")
    assert operator.username not in form[f"player-{operator.player.pk}"].initial


def test_missing_key_shows_error_and_keeps_prompt(operator, client, settings):
    del settings.ZHIPU["apiKey"]
    page = client.post(f"{REVIEW_URL}generate/?slot=role:wolf", {"candidates": 1, "role-wolf": "My own words"}).text
    assert "set ZHIPU_API_KEY" in page
    assert "My own words" in page


def test_described_style_can_be_saved_as_preset(operator, client, zhipu):
    assert ALT_TEXT in client.post(f"{REVIEW_URL}look/", {"as_style": "", **make_upload()}).text
    assert [call.body["model"] for call in zhipu.calls["look"]] == ["glm-4v-flash", "glm-4.6v-flash"]
    assert zhipu.calls["look"][1].body["thinking"] == {"type": "disabled"}

    client.post("/admin/media/style/add/", {"name": "Green", "prompt": ALT_TEXT})
    fields = {"style": f"own-{Style.objects.get().pk}", "candidates": 2, "role-wolf": "A wolf."}
    client.post(f"{REVIEW_URL}generate/?slot=role:wolf", fields)
    assert [picture.prompt for picture in Picture.objects.all()] == [f"A wolf. {ALT_TEXT}"] * 2


@pytest.mark.parametrize("query", ["?slot=role:king", "?slot=%00", "generate/", "?" + "slot=role:wolf&" * 101])
def test_invalid_slot_selection_shows_error(operator, client, query):
    for page in (client.get(REVIEW_URL + query, follow=True), client.post(REVIEW_URL + query, follow=True)):
        assert 'class="error"' in page.text


def test_admin_pages_redirect_non_staff_to_login(account, client):
    client.post(AVATAR_URL, make_upload())
    for page in ("", "generate/?slot=role:wolf", "look/", f"{Picture.objects.get().pk}/file/original/"):
        assert client.get(REVIEW_URL + page).url.startswith("/admin/login/")


def test_ai_portrait_and_suggested_prompt_do_not_depend_on_language(operator, client):
    player = Player.objects.create(name="Blank AI", kind=Player.Kind.AI, key="blank")
    prompts = set()
    for language in ("en", "zh-hans"):
        headers = {"Accept-Language": language}
        portrait = client.get(reverse("picture", args=["player", player.pk, 96]), headers=headers)
        assert portrait.text == render_player_portrait("Blank AI")
        form = client.get(f"{REVIEW_URL}generate/?slot=player:{player.pk}", headers=headers).context["form"]
        prompts.add(form[f"player-{player.pk}"].initial)
    assert len(prompts) == 1


def test_bulk_accept_keeps_manual_choice_and_skips_flagged_picture(operator, client, drain_queue):
    def list_bulk_ids():
        return re.findall(r'value="([^"]+)" form="accept-all"', client.get(REVIEW_URL).text)

    slots = [WOLF_SLOT, Slot("role", "seer"), Slot("role", "witch")]
    services.upload_avatar(slots[1], make_picture_file())  # Accepted before the candidates were requested.
    older_wolf, _, _, newest_seer, _, newest_witch = services.request_pictures(dict.fromkeys(slots, "A card."), 2)
    drain_queue()
    ids_on_stale_page = list_bulk_ids()
    services.accept_picture(older_wolf)
    Picture.objects.filter(pk=newest_witch.pk).update(problem_code="flagged", problem="Flagged.")

    assert list_bulk_ids() == [str(newest_seer.pk)]
    client.post(REVIEW_URL, {"operation": "accept_newest", "picture": ids_on_stale_page})
    assert [selectors.get_current_picture(slot) for slot in slots] == [older_wolf, newest_seer, None]


def test_discard_asks_first_and_each_operation_is_logged(operator, client):
    client.post(REVIEW_URL, {"operation": "upload", "slot": "role:wolf", **make_upload()})
    picture = Picture.objects.get()
    for operation in ("accept", "revert", "discard"):
        response = client.post(REVIEW_URL, {"operation": operation, "picture": picture.pk}, follow=True)
    assert "cannot be undone" in response.text and Picture.objects.exists()

    form = get_form(client, response.redirect_chain[-1][0], "confirmed")
    assert {form.submit(client, confirmed="").url for _ in range(2)} == {REVIEW_URL}
    assert not Picture.objects.exists()
    entries = LogEntry.objects.filter(user=operator, object_repr="Role card: Wolf").order_by("pk")
    assert [entry.change_message.split()[0] for entry in entries] == ["Uploaded", "Accepted", "Reverted", "Discarded"]
    assert client.get("/admin/admin/logentry/").text.count("Role card: Wolf") == 4
