from typing import Any

from django.db import migrations, models


def copy_game_leagues(apps: Any, _schema_editor: Any) -> None:
    game = apps.get_model("tables", "Game").objects.filter(pk=models.OuterRef("game"))
    apps.get_model("llm", "Call").objects.update(league=models.Subquery(game.values("league")))


class Migration(migrations.Migration):
    dependencies = [("leagues", "0001_initial"), ("llm", "0006_keep_llama_cpp_address")]

    operations = [
        migrations.AddField(
            model_name="call",
            name="league",
            field=models.ForeignKey(
                "leagues.league", models.DO_NOTHING, related_name="+", db_constraint=False, default=0
            ),
            preserve_default=False,
        ),
        migrations.RunPython(copy_game_leagues, migrations.RunPython.noop),
    ]
