from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tables", "0008_index_account_games")]

    operations = [
        migrations.RemoveIndex(model_name="game", name="game_created"),
        migrations.AddIndex(model_name="game", index=models.Index(fields=["created_at", "kind"], name="game_created")),
    ]
