"""Numbers the later seasons of a league that share a name, which 0.1.0 allowed."""

import unicodedata
from itertools import count

from django.db import migrations


def get_key(season, name):
    return season.league_id, " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def rename_duplicates(apps, schema_editor):
    seasons = list(apps.get_model("ratings", "Season").objects.order_by("starts_at", "pk"))
    taken_keys, seen_keys = {get_key(season, season.name) for season in seasons}, set()
    for season in seasons:
        if get_key(season, season.name) in seen_keys:
            names = (f"{season.name[:52]} ({number})" for number in count(2))
            season.name = next(name for name in names if get_key(season, name) not in taken_keys)
            season.save(update_fields=["name"])
            taken_keys.add(get_key(season, season.name))
        seen_keys.add(get_key(season, season.name))


class Migration(migrations.Migration):
    dependencies = [("ratings", "0007_add_points_and_entries")]
    operations = [migrations.RunPython(rename_duplicates, migrations.RunPython.noop)]
