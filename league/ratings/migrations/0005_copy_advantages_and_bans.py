"""Makes each ladder's advantage that of the default variant, and creates an exclusion for each stored ban."""

from django.db import migrations
from django.db.models import Q
from django.utils import timezone


def copy_advantages_to_json(apps, schema_editor):
    for ladder in apps.get_model("ratings", "Ladder").objects.using(schema_editor.connection.alias):
        ladder.advantages = {"": [ladder.advantage_rating, ladder.advantage_deviation]}
        ladder.save()


def copy_advantages_to_columns(apps, schema_editor):
    for ladder in apps.get_model("ratings", "Ladder").objects.using(schema_editor.connection.alias):
        if "" in ladder.advantages:
            ladder.advantage_rating, ladder.advantage_deviation = ladder.advantages[""]
            ladder.save()


def create_exclusions(apps, schema_editor):
    def get_rows(model_label):
        return apps.get_model(model_label).objects.using(schema_editor.connection.alias)

    players, exclusions = get_rows("accounts.Player"), get_rows("ratings.Exclusion")
    for ban in get_rows("leagues.Ban"):
        for player in players.filter(Q(account=ban.account_id) | Q(account__owner=ban.account_id)):
            exclusions.create(player=player, league_id=ban.league_id, starts_at=ban.created_at)

    # A ban from the site stored no time, but it was in force after the admin's last logged change of the account.
    log_entries = get_rows("admin.LogEntry").filter(content_type__app_label="accounts", content_type__model="account")
    for player in players.filter(account__is_active=False).select_related("account"):
        object_ids = [str(player.account_id), str(player.account.owner_id)]
        last_entry = log_entries.filter(object_id__in=object_ids).order_by("action_time").last()
        exclusions.create(player=player, starts_at=last_entry.action_time if last_entry else timezone.now())


def delete_exclusions(apps, schema_editor):
    apps.get_model("ratings", "Exclusion").objects.using(schema_editor.connection.alias).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0004_add_variants_and_exclusions"),
        ("admin", "0003_logentry_add_action_flag_choices"),
    ]

    operations = [
        migrations.RunPython(copy_advantages_to_json, copy_advantages_to_columns),
        migrations.RunPython(create_exclusions, delete_exclusions),
    ]
