from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("werewolf", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("remark", "knowledge_remark")],
            state_operations=[migrations.DeleteModel("remark")],
        )
    ]
