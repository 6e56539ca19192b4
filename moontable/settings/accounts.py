"""Accounts and signing in."""

from moontable.settings.environment import env

AUTH_USER_MODEL = "accounts.Account"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
PASSWORD_HASHERS = ["league.accounts.password_hashers.LowPriorityPasswordHasher"]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/leagues/open/"
LOGOUT_REDIRECT_URL = "/"

SIGN_UP_IS_OPEN = env.bool("MOONTABLE_OPEN_SIGN_UP", True)
