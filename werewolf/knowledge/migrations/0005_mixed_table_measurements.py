import django.db.models.deletion
from django.db import migrations, models


def mark_legacy_generations(apps, schema_editor):
    """`rebuild_legacy_generation` does the rest, because it needs the current rules and models."""
    apps.get_model("knowledge", "KnowledgeBase").objects.update(baseline=None)
    apps.get_model("knowledge", "Measurement").objects.update(target_deals=models.F("deals"), judged=True)


class Migration(migrations.Migration):

    dependencies = [
        ('knowledge', '0004_admissions_and_partitions'),
    ]

    operations = [
        migrations.AddField(
            model_name='knowledgebase',
            name='baseline',
            field=models.PositiveIntegerField(default=0, editable=False, null=True),
        ),
        migrations.AddField(
            model_name='measurement',
            name='ballots',
            field=models.TextField(default=''),
        ),
        migrations.AddField(
            model_name='training',
            name='board',
            field=models.CharField(default='standard-9', max_length=50, verbose_name='board'),
        ),
        migrations.AlterField(
            model_name='generation',
            name='source',
            field=models.CharField(choices=[('shipped', 'The shipped lessons'), ('blank', 'No knowledge'), ('review', 'Games at the table'), ('training', 'Training'), ('sparring', 'Training against one opponent'), ('records', 'Game records'), ('operator', "An operator's change"), ('rollback', 'Rolled back by an operator'), ('harm', 'Rolled back after a failed check'), ('rebuilt', 'Rebuilt at an upgrade')], max_length=10, verbose_name='source'),
        ),
        migrations.CreateModel(
            name='LearnedRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('generation', models.PositiveIntegerField()),
                ('base', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='learned_records', to='knowledge.knowledgebase')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('base', 'digest'), name='record_learned_once')],
            },
        ),
        migrations.RunPython(mark_legacy_generations, migrations.RunPython.noop),
    ]
