from django.db import migrations


def rewrite_storage(apps, schema_editor):
    """Both engines keep the previous versions of a row on disk until the storage is rewritten."""
    with schema_editor.connection.cursor() as cursor:
        if schema_editor.connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            cursor.execute("VACUUM FULL llm_languagemodel")


class Migration(migrations.Migration):
    atomic = False  # VACUUM cannot run in a transaction.
    dependencies = [("llm", "0003_encrypt_keys")]

    operations = [migrations.RunPython(rewrite_storage, migrations.RunPython.noop)]
