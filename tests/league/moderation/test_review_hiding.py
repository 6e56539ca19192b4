"""Hiding players' reviews and models' reasoning in the admin."""

from django.contrib.admin.models import LogEntry
from django.urls import reverse

from tests.tables import create_finished_game, open_table
from werewolf.knowledge.models import Remark
from werewolf.web.services import submit_action


def test_operator_hides_reviews_and_reasoning_after_confirmation(client, alice, operator):
    other_game, own_game = create_finished_game(alice), create_finished_game(operator)
    submit_action(alice, other_game, {"action": "review", "text": "Something rude"})
    submit_action(operator, own_game, {"action": "review", "text": "Well played"})
    Remark.objects.create(game=other_game, seat=1, kind="reasoning", turn=1, text="Private thoughts")
    Remark.objects.create(game=open_table(alice), seat=1, kind="reasoning", turn=1, text="Secret role")
    client.force_login(operator)
    url = reverse("admin:knowledge_remark_changelist")
    page = client.get(url).text
    assert "Something rude" in page
    assert "Private thoughts" in page
    assert "Secret role" not in page

    form_data = {"action": "hide", "_selected_action": list(Remark.objects.values_list("pk", flat=True))}
    assert "permanently erased" in client.post(url, form_data).text
    assert not Remark.objects.filter(text="").exists()
    client.post(url, {**form_data, "confirmed": 1})
    assert set(Remark.objects.values_list("text", flat=True)) == {"", "Secret role"}
    assert LogEntry.objects.count() == 3
