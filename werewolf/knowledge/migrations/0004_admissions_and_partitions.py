import json

import django.db.models.deletion
from django.db import migrations, models

from werewolf.knowledge.similarity import contains_quotation


def redact_hidden_speeches(apps, schema_editor):
    """Remove the remarks and lessons that could repeat a speech hidden before this release."""
    remark_model, lesson_model = (apps.get_model("knowledge", name) for name in ("Remark", "Lesson"))
    for game in apps.get_model("tables", "Game").objects.exclude(hidden=[]):
        steps = game.steps.order_by("number").values_list("events", flat=True)
        events = [event for step in steps for _audience, event in json.loads(step)]
        speeches = [events[index].get("text", "") for index in game.hidden]
        bot_seats = set(game.seats.exclude(bot="").values_list("number", flat=True))
        for remark in remark_model.objects.filter(game=game):
            if remark.seat in bot_seats or any(contains_quotation(remark.text, speech) for speech in speeches):
                remark.text = ""
                remark.save(update_fields=["text"])
        later_lessons = lesson_model.objects.filter(league=game.league_id, created_at__gte=game.created_at)
        for lesson in later_lessons.exclude(source__in=["operator", "import"]):
            if any(contains_quotation(f"{lesson.title} {lesson.text}", speech) for speech in speeches):
                lesson.delete()


class Migration(migrations.Migration):

    dependencies = [
        ('knowledge', '0003_standard_names'),
        ('leagues', '0002_open_league'),
        ('tables', '0002_rename_edition_to_revision'),
    ]

    operations = [
        migrations.CreateModel(
            name='Admission',
            fields=[
                ('game', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='admission', serialize=False, to='tables.game')),
                ('is_admitted', models.BooleanField()),
            ],
        ),
        migrations.AlterModelOptions(
            name='remark',
            options={'verbose_name': 'review or reasoning', 'verbose_name_plural': 'reviews and reasoning'},
        ),
        migrations.AddField(
            model_name='lesson',
            name='game',
            field=models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tables.game'),
        ),
        migrations.AddField(
            model_name='remark',
            name='step_count',
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name='lesson',
            name='partition',
            field=models.CharField(choices=[('wolf', 'Wolf'), ('good-faction', 'Village side'), ('general', 'General'), ('seer', 'Seer'), ('witch', 'Witch'), ('hunter', 'Hunter'), ('villager', 'Villager'), ('guard', 'Guard'), ('idiot', 'Idiot'), ('knight', 'Knight'), ('wolf_king', 'Wolf king'), ('white_wolf_king', 'White wolf king')], max_length=20, verbose_name='partition'),
        ),
        migrations.AlterField(
            model_name='remark',
            name='kind',
            field=models.CharField(choices=[('reasoning', 'Reasoning'), ('review', 'Review')], max_length=10, verbose_name='kind'),
        ),
        migrations.CreateModel(
            name='OwnerAllowance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('owner_id', models.BigIntegerField()),
                ('games', models.FloatField()),
                ('updated_at', models.DateTimeField()),
                ('league', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='leagues.league')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('league', 'owner_id'), name='unique_allowance_per_owner')],
            },
        ),
        migrations.RunPython(redact_hidden_speeches, migrations.RunPython.noop),
    ]
