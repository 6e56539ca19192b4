"""Encrypts providers' API keys with `settings.ENCRYPTION_KEY`, which is in neither the database nor a backup."""

from base64 import urlsafe_b64encode
from hashlib import sha256

from django.conf import settings
lazy from cryptography import fernet

# It contains a space, which no API key does, so a plaintext key is never mistaken for an encrypted one.
ENCRYPTED_PREFIX = "fernet "


def _create_cipher() -> fernet.Fernet:
    return fernet.Fernet(urlsafe_b64encode(sha256(settings.ENCRYPTION_KEY.encode()).digest()))


def encrypt_secret(secret: str) -> str:
    """An empty `secret` stays empty."""
    return secret and ENCRYPTED_PREFIX + _create_cipher().encrypt(secret.encode()).decode()


def encrypt_if_plaintext(value: str) -> str:
    return value if value.startswith(ENCRYPTED_PREFIX) else encrypt_secret(value)


def decrypt_secret(value: str) -> str | None:
    """Return None if `value` is damaged or was encrypted with another key."""
    try:
        return value and _create_cipher().decrypt(value.removeprefix(ENCRYPTED_PREFIX)).decode()
    except fernet.InvalidToken, ValueError:
        return None
