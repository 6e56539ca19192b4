from django.db import migrations, models


def move_content_type(apps, schema_editor):
    """Audit log entries and permissions refer to the content type."""
    content_types = apps.get_model("contenttypes", "ContentType").objects.using(schema_editor.connection.alias)
    content_types.filter(app_label="werewolf", model="remark").update(app_label="knowledge")


class Migration(migrations.Migration):
    dependencies = [
        ("contenttypes", "0002_remove_content_type_name"),
        ("knowledge", "0001_initial"),
        ("werewolf", "0002_move_remark_to_knowledge"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name='Remark',
                    fields=[
                        ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                        ('seat', models.PositiveSmallIntegerField(verbose_name='seat')),
                        ('kind', models.CharField(choices=[('reasoning', 'Reasoning'), ('review', 'Review')], max_length=10)),
                        ('turn', models.PositiveIntegerField(null=True)),
                        ('text', models.TextField(verbose_name='text')),
                        ('game', models.ForeignKey(on_delete=models.CASCADE, related_name='remarks', to='tables.game', verbose_name='game')),
                    ],
                    options={
                        'verbose_name': "player's review",
                        'verbose_name_plural': "players' reviews",
                        'constraints': [models.UniqueConstraint(condition=models.Q(('kind', 'review')), fields=('game', 'seat'), name='one_review')],
                    },
                ),
            ]
        ),
        migrations.RunPython(move_content_type, migrations.RunPython.noop),
    ]
