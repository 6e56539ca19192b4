from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ratings", "0002_standing_statistics")]

    operations = [
        migrations.RemoveField("standing", "ballots"),
        migrations.RemoveField("standing", "ballots_on_wolves"),
        migrations.RenameField("ladder", "edge_rating", "advantage_rating"),
        migrations.RenameField("ladder", "edge_deviation", "advantage_deviation"),
        migrations.RemoveIndex("result", "result_unsettled"),
        migrations.RenameField("result", "unsettled", "needs_recompute"),
        migrations.AddIndex(
            "result",
            models.Index(
                condition=models.Q(needs_recompute=True), fields=["ladder", "id"], name="result_needs_recompute"
            ),
        ),
    ]
