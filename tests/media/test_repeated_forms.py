"""A picture admin form that is submitted twice creates its pictures once."""

from media.models import Picture, Style
from tests.forms import get_form
from tests.media.test_pages import REVIEW_URL, make_upload


def test_repeated_generate_and_retry_queue_once(operator, client):
    form = get_form(client, f"{REVIEW_URL}generate/?slot=role:wolf", "candidates")
    assert len({form.submit(client, **{"role-wolf": "Fangs."}).url for _ in range(2)}) == 1
    Picture.objects.update(status="failed")
    form = get_form(client, REVIEW_URL, "prompt")
    for _ in range(2):
        form.submit(client, operation="retry", prompt="Gentle.")
    assert Picture.objects.get().prompt == "Gentle."
    assert {message.level_tag for message in client.get(REVIEW_URL).context["messages"]} == {"success"}


def test_repeated_upload_stores_one_candidate(operator, client, settings, django_capture_on_commit_callbacks):
    form = get_form(client, f"{REVIEW_URL}?slot=role:wolf", "file")
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            form.submit(client, operation="upload", **make_upload())
    assert list(settings.MEDIA_ROOT.iterdir()) == [Picture.objects.get().directory]


def test_repeated_style_form_leads_to_list(operator, client):
    responses = [client.post("/admin/media/style/add/", {"name": "Green", "prompt": "Moss."}) for _ in range(2)]
    assert ({response.url for response in responses}, Style.objects.count()) == ({"/admin/media/style/"}, 1)
