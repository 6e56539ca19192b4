"""Model seats. These variables define `llm:default`; every other model, and all budgets, are set in the admin."""

from moontable.settings.environment import env

DEFAULT_MODEL = {
    field: value
    for field, variable in {
        "url": "MOONTABLE_LLM_URL",
        "model": "MOONTABLE_LLM_MODEL",
        "key": "MOONTABLE_LLM_KEY",
        "provider": "MOONTABLE_LLM_PROVIDER",
        "seconds": "MOONTABLE_LLM_SECONDS",
        "context_tokens": "MOONTABLE_LLM_CONTEXT",
        "extra_fields": "MOONTABLE_LLM_EXTRA",
    }.items()
    if (value := env.str(variable, "").strip())
}

# The table, column and maximum length of the keys that 0.1.0 stored in plain text. Backups encrypt them.
LEGACY_PLAINTEXT_COLUMNS = [("llm_languagemodel", "key", 2000)]
