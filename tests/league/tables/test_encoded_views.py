import json

from league.json_codec import encode_fields, encode_json
from league.tables.live.command_processor import command_processor
from league.tables.services import cancel_game
from tests.tables import open_table


def reject_duplicate_keys(pairs):
    assert len(pairs) == len(dict(pairs))
    return dict(pairs)


def test_encoded_view_equals_view_in_every_status(alice):
    waiting, running, aborted = open_table(alice, open_seats=1), open_table(alice), open_table(alice)
    finished = open_table(alice, human_seat=0, pace="instant")
    cancel_game(aborted.pk, "")
    snapshots = [command_processor.execute(game.pk) for game in (waiting, running, aborted, finished)]
    assert [snapshot.header["status"] for snapshot in snapshots] == ["waiting", "running", "aborted", "finished"]
    for snapshot in snapshots:
        for viewer, after in [(0, 0), (1, 0), (9, 1), (9, 1000)]:
            encoded = snapshot.encode_view(viewer, after, encode_fields({"type": "view"}))
            expected = json.loads(encode_json({"type": "view", **snapshot.get_view(viewer, after)}))
            assert json.loads(encoded, object_pairs_hook=reject_duplicate_keys) == expected
