"""Token budgets and call records."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from league.errors import ServiceError
from league.tables.models import Game
from werewolf.llm.catalogue import get_enabled_model
from werewolf.llm.client.completions import CompletionError, FailureCause
from werewolf.llm.models import BudgetCounter, Call, LanguageModel
from werewolf.llm.move_requests import RequestOutcome

COUNTER_RETENTION = timedelta(days=60)


@contextmanager
def releasing_connection() -> Iterator[None]:
    """Close the PostgreSQL connection on exit, so that a thread does not hold one while it waits for a model."""
    try:
        yield
    finally:
        if connection.vendor != "sqlite" and not connection.in_atomic_block:
            connection.close()


class Budget:
    """One seat's token budget. Tokens are reserved before a request, so concurrent requests cannot exceed it."""

    def __init__(self, model_name: str, game: Game) -> None:
        self._name, self._game = model_name, game
        self._scopes: list[str] = []

    @releasing_connection()
    def reserve(self, tokens: int) -> None:
        try:
            # Read the model on every request, so that disabling it or lowering a budget applies immediately.
            limits = self._get_limits(get_enabled_model(self._name))
        except ServiceError:
            raise CompletionError(FailureCause.SWITCHED_OFF) from None
        with transaction.atomic():
            BudgetCounter.objects.bulk_create(
                [BudgetCounter(model=self._name, scope=scope) for scope in limits], ignore_conflicts=True
            )
            for scope, limit in limits.items():
                counter = BudgetCounter.objects.filter(model=self._name, scope=scope, tokens__lte=limit - tokens)
                if not counter.update(tokens=F("tokens") + tokens):
                    raise CompletionError(FailureCause.BUDGET)
        self._scopes = list(limits)

    @releasing_connection()
    @transaction.atomic
    def settle(self, reserved: int, spent: int) -> None:
        for scope in self._scopes:  # Lock the rows in the same order as `reserve`, to avoid deadlocks.
            BudgetCounter.objects.filter(model=self._name, scope=scope).update(tokens=F("tokens") + spent - reserved)

    def _get_limits(self, model: LanguageModel) -> dict[str, int]:
        today, host = timezone.localdate(), self._game.host
        limits = {f"day {today}": model.day_tokens, f"game {self._game.pk}": model.game_tokens}
        if host and not host.is_staff:
            limits[f"host {host.person_id} {today}"] = model.host_tokens
        return limits


def record_call(game: Game, seat: int, model: LanguageModel, purpose: str, outcome: RequestOutcome) -> None:
    Call.objects.create(
        game_id=game.pk,
        league_id=game.league_id,
        seat=seat,
        model=model.name,
        purpose=purpose,
        requests=outcome.requests,
        prompt_tokens=outcome.usage.prompt,
        cached_tokens=outcome.usage.cached,
        completion_tokens=outcome.usage.completion,
        seconds=outcome.seconds,
        cost=model.compute_cost(outcome.usage),
        problem=outcome.problems[0] if outcome.problems else "",
        fallback=outcome.problems[-1] if outcome.value is None else "",
    )


def delete_old_budget_counters() -> None:
    BudgetCounter.objects.filter(opened_at__lt=timezone.now() - COUNTER_RETENTION).delete()
