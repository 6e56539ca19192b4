from django.db import migrations, models

import werewolf.llm.models


class Migration(migrations.Migration):
    dependencies = [("llm", "0004_erase_plaintext_keys")]

    operations = [
        migrations.AddField(
            model_name="languagemodel",
            name="environment_provider",
            field=models.CharField(
                blank=True,
                choices=[
                    ("deepseek", "DeepSeek"),
                    ("zhipu", "Zhipu GLM"),
                    ("openai", "OpenAI"),
                    ("ollama", "Ollama"),
                    ("llama.cpp", "llama.cpp"),
                    ("other", "OpenAI-compatible"),
                ],
                help_text="Used unless MOONTABLE_LLM_PROVIDER is set. Blank: the one whose usual address this is.",
                max_length=20,
                verbose_name="provider",
            ),
        ),
        migrations.AddField(
            model_name="languagemodel",
            name="extra_fields",
            field=models.JSONField(
                blank=True,
                help_text=(
                    "A JSON object that is added to every request, for example to turn thinking off. No secrets."
                ),
                null=True,
                validators=[werewolf.llm.models.validate_extra_fields],
                verbose_name="extra request fields",
            ),
        ),
    ]
