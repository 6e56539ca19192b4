from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("knowledge", "0002_remark")]

    operations = [
        migrations.RemoveConstraint("briefing", "one_briefing_a_seat"),
        migrations.RenameModel("Briefing", "LessonAssignment"),
        migrations.AddConstraint(
            "lessonassignment", models.UniqueConstraint(fields=("game", "seat"), name="unique_assignment_per_seat")
        ),
        migrations.RenameField("lesson", "earlier", "previous_versions"),
        migrations.RenameField("measurement", "deals_wanted", "target_deals"),
        migrations.RenameField("review", "misreading", "log_loss"),
    ]
