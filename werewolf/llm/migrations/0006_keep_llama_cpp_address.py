"""A blank llama.cpp address meant port 8080 in 0.1.0, and now means 9931."""

from django.db import migrations


def store_former_address(apps, schema_editor):
    models = apps.get_model("llm", "LanguageModel").objects
    models.filter(provider="llama.cpp", url="").update(url="http://127.0.0.1:8080/v1")


class Migration(migrations.Migration):
    dependencies = [("llm", "0005_request_settings")]

    operations = [migrations.RunPython(store_former_address, migrations.RunPython.noop)]
