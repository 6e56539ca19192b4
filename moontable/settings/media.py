"""Picture generation and its task queue."""

from pathlib import Path

from moontable.settings.environment import DATA_DIR, env

PICTURE_QUEUE = "pictures"
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": [PICTURE_QUEUE]}}

# The keys are those of image-config.json, whose values these override.
ZHIPU = {
    key: value
    for key, variable in {
        "apiKey": "ZHIPU_API_KEY",
        "baseURL": "ZHIPU_BASE_URL",
        "drawModel": "ZHIPU_DRAW_MODEL",
        "drawSize": "ZHIPU_DRAW_SIZE",
        "visionModel": "ZHIPU_VISION_MODEL",
        "fallbackVisionModel": "ZHIPU_FALLBACK_VISION_MODEL",
    }.items()
    if (value := env.str(variable, "").strip())
}
IMAGE_CONFIG_FILE = Path(env.str("MOONTABLE_IMAGE_CONFIG", "") or DATA_DIR / "image-config.json").expanduser()

PICTURE_JOBS_AT_ONCE = max(1, env.int("MOONTABLE_PICTURE_JOBS", 2))
PICTURE_FIRST_RETRY_SECONDS = 1.0
