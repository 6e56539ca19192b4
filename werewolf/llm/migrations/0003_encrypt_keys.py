from django.db import migrations, models

from league.encryption import encrypt_if_plaintext


def encrypt_keys(apps, schema_editor):
    """A backup that a later release made of an unmigrated database has encrypted keys already."""
    for model in apps.get_model("llm", "LanguageModel").objects.all():
        model.encrypted_key = encrypt_if_plaintext(model.encrypted_key)
        model.save(update_fields=["encrypted_key"])


class Migration(migrations.Migration):
    dependencies = [("llm", "0002_standard_names")]

    operations = [
        migrations.RenameField("languagemodel", "key", "encrypted_key"),
        migrations.AlterField(
            "languagemodel", "encrypted_key", models.TextField(blank=True, editable=False, serialize=False)
        ),
        migrations.RunPython(encrypt_keys, migrations.RunPython.noop),
    ]
