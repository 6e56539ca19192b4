"""Copies the two game-specific counter columns into `Standing.statistics`.

The next migration drops them: PostgreSQL cannot always alter a table in the transaction that updated its rows.
"""

from django.db import migrations, models
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce, JSONObject

COUNTER_KEYS = ("ballots", "ballots_on_wolves")


def get_standings(apps, schema_editor):
    return apps.get_model("ratings", "Standing").objects.using(schema_editor.connection.alias)


def copy_columns_to_json(apps, schema_editor):
    counters = JSONObject(**{key: key for key in COUNTER_KEYS})
    get_standings(apps, schema_editor).filter(ballots__gt=0).update(statistics=counters)


def copy_json_to_columns(apps, schema_editor):
    columns = {key: Coalesce(Cast(KT(f"statistics__{key}"), models.IntegerField()), 0) for key in COUNTER_KEYS}
    get_standings(apps, schema_editor).update(**columns)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0001_initial")]

    operations = [
        migrations.AddField("standing", "statistics", models.JSONField(default=dict)),
        migrations.RunPython(copy_columns_to_json, copy_json_to_columns),
    ]
