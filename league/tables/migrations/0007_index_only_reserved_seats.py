from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tables", "0006_add_covering_indexes")]

    operations = [
        migrations.AlterField(
            model_name="seat",
            name="reserved_for",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                null=True,
                on_delete=models.SET_NULL,
                related_name="+",
                to="accounts.player",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("reserved_for__isnull", False)), fields=["reserved_for"], name="seat_reserved"
            ),
        ),
    ]
