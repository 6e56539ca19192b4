"""The idempotency mechanism, independent of any endpoint."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import connection
from django.utils import timezone

from league.errors import Conflict, ServiceError
from league.idempotency.keys import MAX_KEY_LENGTH, create_key
from league.idempotency.models import IdempotencyRecord
from league.idempotency.periodic_jobs import delete_expired_records
from league.idempotency.services import run_once


@pytest.fixture
def create(db):
    return count(1).__next__


def test_same_key_and_request_return_first_result(create):
    assert run_once(create_key(1, "k", {"a": 1, "b": 2}), create) == "1"
    assert run_once(create_key(1, "k", {"b": 2, "a": 1}), create) == "1"


def test_other_key_other_account_and_no_key_create_again(create):
    keys = [create_key(1, "k", {}), create_key(1, "other", {}), create_key(2, "k", {}), None, None]
    assert [run_once(key, create) for key in keys] == ["1", "2", "3", "4", "5"]


def test_same_key_with_other_request_is_rejected(create):
    run_once(create_key(1, "k", {"a": 1}), create)
    with pytest.raises(Conflict, match="different request"):
        run_once(create_key(1, "k", {"a": 2}), create)


@pytest.mark.parametrize("value", ["", "k" * (MAX_KEY_LENGTH + 1), "密钥", "a\n"])
def test_malformed_key_is_rejected(value):
    with pytest.raises(ServiceError, match="1 to 255"):
        create_key(1, value, {})


def test_exception_does_not_consume_key(create):
    with pytest.raises(ZeroDivisionError):
        run_once(create_key(1, "k", {"a": 1}), lambda: 1 / 0)
    assert run_once(create_key(1, "k", {"a": 2}), create) == "1"


def test_expired_key_is_reusable_and_deleted(create):
    run_once(create_key(1, "reused", {}), create)
    run_once(create_key(1, "unused", {}), create)
    IdempotencyRecord.objects.update(expires_at=timezone.now())
    assert run_once(create_key(1, "reused", {"a": 1}), create) == "3"
    delete_expired_records()
    assert [record.result for record in IdempotencyRecord.objects.all()] == ["3"]


def test_concurrent_calls_create_once(transactional_db):
    barrier, create = threading.Barrier(6), count(1).__next__

    def call(_index):
        barrier.wait()
        try:
            return run_once(create_key(1, "k", {}), create)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(call, range(6))) == {"1"}
    assert create() == 2
