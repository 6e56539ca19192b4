from django.db import migrations


def found_open_league(apps, schema_editor):
    apps.get_model("leagues", "League").objects.create(slug="open", name="Open league", rates_instant=True)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0001_initial")]
    operations = [migrations.RunPython(found_open_league, migrations.RunPython.noop)]
