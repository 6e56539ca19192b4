"""The production password hasher, which the test settings replace."""

import os
import sys

import pytest
from django.contrib.auth import hashers

from league.accounts.password_hashers import HASHING_NICENESS, LowPriorityPasswordHasher


def test_hash_stored_by_default_hasher_verifies():
    stored = hashers.PBKDF2PasswordHasher().encode("secret", "salt", iterations=2)
    assert LowPriorityPasswordHasher().verify("secret", stored)
    assert not LowPriorityPasswordHasher().verify("other", stored)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a niceness for each thread.")
def test_only_hashing_thread_has_lower_priority(monkeypatch):
    niceness = os.nice(0)
    monkeypatch.setattr(hashers.PBKDF2PasswordHasher, "encode", lambda *arguments: os.nice(0))
    assert LowPriorityPasswordHasher().encode("secret", "salt") == min(19, niceness + HASHING_NICENESS)
    assert os.nice(0) == niceness
