from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("llm", "0001_initial")]

    operations = [
        migrations.RenameModel("Debrief", "PostGameReviewTask"),
        migrations.RenameModel("Spend", "BudgetCounter"),
    ]
