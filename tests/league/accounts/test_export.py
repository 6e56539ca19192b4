"""The export of an account holds its picture and its own words, and nothing from a running game."""

import base64
import io

from PIL import Image

from league.tables.selectors import read_stored_events
from media.services import upload_avatar
from media.slots import get_player_slot
from tests.tables import create_finished_game, open_table
from werewolf.knowledge.models import Remark


def test_export_includes_picture_speeches_and_reviews(ann, create_client):
    image_file = io.BytesIO()
    Image.new("RGB", (300, 300), "red").save(image_file, "PNG")
    upload_avatar(get_player_slot(ann.player), image_file.getvalue())
    game, running_game = create_finished_game(ann, human_seat=1), open_table(ann, human_seat=2)
    for remark_game, seat, text in ((game, 1, "Mine"), (game, 2, "Another's"), (running_game, 2, "Secret")):
        Remark.objects.create(game=remark_game, seat=seat, kind="review", text=text)

    export = create_client(ann).get("/accounts/me/export/").json()
    assert Image.open(io.BytesIO(base64.b64decode(export["picture"].partition(",")[2]))).format == "JPEG"
    assert export["reviews"] == [{"game": str(game.pk), "text": "Mine"}]
    own_texts = [event["text"] for _, event in read_stored_events(game) if event.get("text") and event["seat"] == 1]
    assert own_texts and [speech["text"] for speech in export["speeches"]] == own_texts
