"""Hashes secrets for storage. Tokens and link secrets are long and random, so a fast hash is sufficient."""

import hashlib


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
