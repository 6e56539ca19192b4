from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("ratings", "0005_copy_advantages_and_bans")]

    operations = [
        migrations.RemoveField("ladder", "advantage_rating"),
        migrations.RemoveField("ladder", "advantage_deviation"),
    ]
