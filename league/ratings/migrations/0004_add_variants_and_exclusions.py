"""Adds a side advantage for each variant, and the periods of bans. The next migration fills them."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ratings", "0003_drop_counter_columns_and_rename_fields")]

    operations = [
        migrations.AddField("ladder", "advantages", models.JSONField(default=dict)),
        migrations.AddField("result", "variant", models.CharField(blank=True, max_length=200)),
        migrations.CreateModel(
            "Exclusion",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField(null=True)),
                ("league", models.ForeignKey("leagues.league", models.CASCADE, null=True, related_name="+")),
                ("player", models.ForeignKey("accounts.player", models.CASCADE, related_name="exclusions")),
            ],
        ),
    ]
