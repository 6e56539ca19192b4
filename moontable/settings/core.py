"""Apps, middleware, templates and languages."""

from moontable.settings.environment import BASE_DIR, env

DEBUG = False
ROOT_URLCONF = "moontable.urls"
ASGI_APPLICATION = "moontable.asgi.application"

INSTALLED_APPS = [
    "moontable",
    "league.site",
    "league.idempotency",
    "league.accounts",
    "league.leagues",
    "league.tables",
    "league.rooms",
    "league.ratings",
    "league.moderation",
    "werewolf.web",
    "werewolf.knowledge",
    "werewolf.regulars",
    "werewolf.llm",
    "werewolf.replay",
    "bidding",
    "media",
    "django.contrib.admin.apps.SimpleAdminConfig",  # The URLconf autodiscovers; commands skip that cost.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_tasks_db",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
# On a database with no pending migration, `moontable token` loads only these, and moves the others to `OMITTED_APPS`.
TOKEN_COMMAND_APPS = [
    *("moontable", "league.idempotency", "league.accounts", "league.leagues", "league.tables", "werewolf.llm"),
    *("django.contrib.auth", "django.contrib.contenttypes"),
]
OMITTED_APPS: list[str] = []

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "league.session_middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "league.accounts.guests.GuestMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "league.error_responses.ServiceErrorMiddleware",
    "moontable.oversized_uploads.OversizedUploadMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [BASE_DIR / "moontable" / "locale"]
TIME_ZONE = env.str("MOONTABLE_TIME_ZONE", "UTC")
USE_TZ = True

LOGGING_CONFIG = None  # See moontable/logs.py. Django's defaults would import its mail and debug pages at start-up.
