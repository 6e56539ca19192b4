"""`CpuBudget` and `WritePacer`, with a simulated clock."""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from django.db import connection, transaction

from league import cpu_budget, write_pacing
from league.accounts.models import Player
from league.cpu_budget import HEAVY_USAGE, MAX_CONTENDED_USAGE, QUIET_SECONDS, CpuBudget


class SimulatedClock:
    def __init__(self):
        self.cpu_seconds = self.slept_seconds = 0.0
        self.on_sleep = lambda: None

    def monotonic(self):
        return self.cpu_seconds + self.slept_seconds

    def thread_time(self):
        return self.cpu_seconds

    def sleep(self, seconds):
        self.slept_seconds += seconds and seconds + 1e-9
        self.on_sleep()


@pytest.fixture
def clock(monkeypatch):
    clock = SimulatedClock()
    monkeypatch.setattr(cpu_budget, "time", clock)
    monkeypatch.setattr(write_pacing, "time", clock)
    return clock


def compute(clock, budget, cpu_seconds, other_caller=None):
    """Run a job of the caller `a`, while `other_caller` has a command every 100 ms of the job's CPU time."""
    with budget.meter_job("a"):
        for index in budget.iterate_in_slices(range(round(cpu_seconds * 1000))):
            clock.cpu_seconds += 0.001
            if other_caller and index % 100 == 0:
                budget.charge_caller(other_caller, 0)


def test_caller_alone_is_not_limited_even_by_its_own_light_work(clock):
    compute(clock, CpuBudget(), 5)
    assert clock.slept_seconds == 0


def test_heavy_caller_gets_limited_share_beside_light_caller(clock):
    compute(clock, CpuBudget(), 10, "b")
    assert clock.cpu_seconds / clock.monotonic() == pytest.approx(MAX_CONTENDED_USAGE, rel=0.05)


def test_short_burst_only_waits_for_light_callers_work(clock):
    compute(clock, CpuBudget(), 0.25, "b")
    assert 0 < clock.slept_seconds <= 3 * QUIET_SECONDS


def test_heavy_callers_do_not_limit_each_other(clock):
    budget = CpuBudget()
    budget.charge_caller("b", 100)
    compute(clock, budget, 1, "b")
    assert clock.slept_seconds == 0


def test_transferred_job_is_charged_only_to_new_caller(clock):
    budget = CpuBudget()
    with budget.meter_job("network"):
        clock.cpu_seconds += 2 * HEAVY_USAGE
        budget.yield_cpu()
        budget.transfer_job("a")
    assert (budget.is_heavy("network"), budget.is_heavy("a")) == (False, True)


def test_heavy_caller_progresses_while_light_callers_never_stop(clock):
    budget = CpuBudget()
    clock.on_sleep = lambda: budget.charge_caller("b", 0)
    budget.charge_caller("a", 2 * HEAVY_USAGE)
    budget.charge_caller("b", 0)
    with budget.meter_job("a"):
        assert clock.slept_seconds == pytest.approx(cpu_budget.MAX_QUIET_WAIT_SECONDS)


@pytest.mark.django_db(transaction=True)
def test_query_pauses_only_outside_transaction(clock):
    def run_query():
        clock.cpu_seconds, clock.slept_seconds = clock.cpu_seconds + 1, 0
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        return clock.slept_seconds

    budget = CpuBudget()
    with budget.meter_job("a"):
        with transaction.atomic():
            budget.charge_caller("b", 0)
            assert run_query() == 0
        budget.charge_caller("b", 0)
        assert run_query() > 0


def test_cpu_time_in_long_transaction_counts_several_times(clock, db):
    budget = CpuBudget()
    compute(clock, budget, HEAVY_USAGE / 2)
    assert budget.is_heavy("a")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("has_other_writer", [True, False])
def test_paced_transactions_leave_sqlite_write_lock_free_for_other_writers(clock, has_other_writer):
    pacer = write_pacing.WritePacer()

    def write_from_another_connection():
        Player.objects.create(name="Ada")
        connection.close()

    def measure_lock_share(transaction_count):
        cpu_seconds, started_at = clock.cpu_seconds, clock.monotonic()
        for index in range(transaction_count):
            if has_other_writer and index % 20 == 0:
                pool.submit(write_from_another_connection).result()
            with pacer.open_transaction():
                assert connection.in_atomic_block
                clock.cpu_seconds += 0.005
        return (clock.cpu_seconds - cpu_seconds) / (clock.monotonic() - started_at)

    with ThreadPoolExecutor(1) as pool:
        lock_shares = [measure_lock_share(80), measure_lock_share(10), measure_lock_share(100)]
    final_share = write_pacing.CONTENDED_LOCK_SHARE if has_other_writer else write_pacing.IDLE_LOCK_SHARE
    expected_shares = [write_pacing.CONTENDED_LOCK_SHARE, final_share] if connection.vendor == "sqlite" else [1, 1]
    assert lock_shares[::2] == pytest.approx(expected_shares, rel=0.02)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("interruption_count", [2, 1000])
def test_preempted_transaction_is_retried_and_stored_once(clock, monkeypatch, interruption_count):
    budget, attempts = CpuBudget(), []
    monkeypatch.setattr(write_pacing, "cpu_budget", budget)

    def write():
        with transaction.atomic():
            attempts.append(clock.monotonic())
            Player.objects.create(name="Ada")
            clock.cpu_seconds += 0.0001
            if len(attempts) <= interruption_count:
                budget.charge_caller("b", 0)
            return Player.objects.filter(name="Ada").count()

    budget.charge_caller("a", 100)
    with budget.meter_job("a"):
        assert write_pacing.WritePacer().run_preemptible(write) == 1
    preemption_count = min(interruption_count, write_pacing.MAX_PREEMPTIONS) if connection.vendor == "sqlite" else 0
    assert len(attempts) == preemption_count + 1
    assert all(later - earlier >= QUIET_SECONDS for earlier, later in pairwise(attempts))


def test_switch_interval_is_short_while_any_job_runs():
    budget = CpuBudget()
    with budget.meter_job("a"):
        with budget.meter_job("b"):
            pass
        assert sys.getswitchinterval() == pytest.approx(cpu_budget.JOB_SWITCH_INTERVAL_SECONDS, rel=0.01)
    assert sys.getswitchinterval() == pytest.approx(cpu_budget.IDLE_SWITCH_INTERVAL_SECONDS, rel=0.01)
