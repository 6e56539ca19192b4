"""Separate from the schema change: PostgreSQL cannot create an index on a table that has pending trigger events."""

from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import BigIntegerField, OuterRef, Subquery
from django.db.models.functions import Coalesce


def fill_seat_owners(apps: Any, schema_editor: Any) -> None:
    accounts = apps.get_model(settings.AUTH_USER_MODEL).objects.filter(player=OuterRef("player"))
    seats = apps.get_model("tables", "Seat").objects.using(schema_editor.connection.alias)
    seats.filter(bot="").exclude(game__started_at=None).update(
        owner=Subquery(accounts.values(person_id=Coalesce("owner", "pk", output_field=BigIntegerField())))
    )


class Migration(migrations.Migration):
    dependencies = [("tables", "0003_seat_owner")]

    operations = [migrations.RunPython(fill_seat_owners, migrations.RunPython.noop)]
