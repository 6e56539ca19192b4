"""Upgrades the games that 0.1.0 stored.

That release had one board, and stored none. It also stored any field of a `self_destruct` move without validation,
which broke the game's review and, through the review, its replay.
"""

import json
import zlib
from itertools import batched

from django.db import migrations

BATCH_SIZE = 500
STANDARD_9 = {
    "id": "standard-9",
    "version": 1,
    "rules_version": 1,
    "roles": {"wolf": 3, "seer": 1, "witch": 1, "hunter": 1, "villager": 3},
    "night_order": [["seer", "pack"], ["witch"]],
    "death_turn_after_every_death": False,
}
REPAIRED_MOVE = {"action": "self_destruct"}


def repair_self_destruct_moves(apps, schema_editor):
    Step, Review = apps.get_model("tables", "Step"), apps.get_model("knowledge", "Review")
    steps = Step.objects.filter(game__kind="werewolf", action="move", data__contains="self_destruct")
    for game_id, number, data in list(steps.values_list("game_id", "number", "data")):
        move = json.loads(data)
        if move["action"] != "self_destruct" or move == REPAIRED_MOVE:
            continue
        Step.objects.filter(game_id=game_id, number=number).update(data=json.dumps(REPAIRED_MOVE))
        Review.objects.filter(game_id=game_id, state="failed").update(state="due", fault="")
        for review in Review.objects.filter(game_id=game_id, state="done").exclude(packed=b""):
            trace = json.loads(zlib.decompress(review.packed))
            for decision in trace["decisions"]:
                if decision["move"] and decision["move"]["action"] == "self_destruct":
                    decision["move"] = {**REPAIRED_MOVE, "target": 0}
            review.packed = zlib.compress(json.dumps(trace).encode())
            review.save(update_fields=["packed"])


def store_boards(apps, schema_editor):
    Game = apps.get_model("tables", "Game")
    game_ids = list(Game.objects.filter(kind="werewolf").values_list("pk", flat=True))
    for batch in batched(game_ids, BATCH_SIZE, strict=False):
        games = list(Game.objects.filter(pk__in=batch).only("options"))
        for game in games:
            game.options.setdefault("board", STANDARD_9)
        Game.objects.bulk_update(games, ["options"])


class Migration(migrations.Migration):
    dependencies = [
        ("werewolf", "0002_move_remark_to_knowledge"),
        ("knowledge", "0003_standard_names"),
        ("tables", "0002_rename_edition_to_revision"),
    ]

    operations = [
        migrations.RunPython(repair_self_destruct_moves, migrations.RunPython.noop),
        migrations.RunPython(store_boards, migrations.RunPython.noop),
    ]
