"""Sends one question to a model, with at most one retry, and accounts for the tokens of both requests."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from werewolf.llm.client.completions import Completion, CompletionError, FailureCause, Usage
from werewolf.llm.client.endpoint_client import EndpointClient
from werewolf.llm.client.providers import ChatMessage, JsonObject
from werewolf.llm.prompt.conversation import estimate_message_tokens, make_message
from werewolf.llm.prompt.limits import PromptLimits
from werewolf.llm.prompt.phrases import estimate_tokens, load_phrases
from werewolf.llm.prompt.replies import Reply, read_reply

MAX_REPLY_TOKENS = 600
MAX_REASONING_TOKENS = 4000  # The output limit after a reply was truncated, which indicates a reasoning model.
RETRY_PROMPT_TOKENS = 80
QUEUE_TIMEOUT_FACTOR = 2  # The wait for a request slot is limited to this multiple of the request timeout.
MAX_RETRY_DELAY_SECONDS = 3  # A busy endpoint is not retried if it asks for a longer delay.
MIN_RETRY_DELAY_SECONDS = 0.3

_NON_RETRYABLE_CAUSES = frozenset({FailureCause.CIRCUIT_OPEN, FailureCause.BUDGET, FailureCause.SWITCHED_OFF})
_BILLED_CAUSES = frozenset({FailureCause.TIMEOUT, FailureCause.SERVER, FailureCause.MODERATED})


class TokenBudget(Protocol):
    def reserve(self, tokens: int) -> None:
        """Raise `CompletionError` if spending `tokens` would exceed the budget."""

    def settle(self, reserved: int, spent: int) -> None: ...


@dataclass
class RequestOutcome[T]:
    """If `value` is None, the last item of `problems` is the cause."""

    value: T | None = None
    reply: Reply | None = None
    messages: list[ChatMessage] = field(default_factory=list)
    schema: JsonObject = field(default_factory=dict)
    problems: list[FailureCause] = field(default_factory=list)
    usage: Usage = Usage()  # noqa: RUF009 (it is a tuple)
    requests: int = 0
    seconds: float = 0
    error_detail: str = field(default="", repr=False)  # Of the last failure. It may quote the prompt.


@dataclass
class Requester:
    client: EndpointClient
    language: str
    budget: TokenBudget | None = None
    # Failures in a secret turn do not count toward the circuit breaker, whose state would reveal that turn by day.
    is_secret_turn: bool = False
    limits: PromptLimits = field(default_factory=PromptLimits)

    @property
    def context_tokens(self) -> int:
        return self.limits.get_context_tokens(self.client.endpoint.context_tokens)

    def ask[T](
        self,
        build_messages: Callable[[int], list[ChatMessage]],
        schema: JsonObject,
        parse_reply: Callable[[Reply], T],
        total_timeout_seconds: float = math.inf,
    ) -> RequestOutcome[T]:
        """`build_messages` receives the prompt's token limit. `parse_reply` raises `CompletionError` if invalid."""
        outcome: RequestOutcome[T] = RequestOutcome(schema=schema)
        started_at, retry_prompt, timeout_seconds = time.monotonic(), "", self.client.endpoint.seconds
        deadline = started_at + total_timeout_seconds
        for is_last_attempt in (False, True):
            outcome.messages = build_messages(self.context_tokens - MAX_REPLY_TOKENS - RETRY_PROMPT_TOKENS)
            *history, question = outcome.messages
            messages = [*history, make_message("user", question["content"] + retry_prompt)]
            try:
                outcome.reply = read_reply(self._send(outcome, messages, schema, timeout_seconds, deadline))
                self.limits.refusal_count = 0
                outcome.value = parse_reply(outcome.reply)
                break
            except CompletionError as failure:
                outcome.problems.append(failure.cause)
                outcome.error_detail = failure.detail
                self.client.is_reasoning_model |= failure.cause == FailureCause.TRUNCATED
                if not failure.is_permanent:
                    self.limits.record_failure(failure.cause, estimate_message_tokens(messages))
                delay_seconds = (
                    max(failure.retry_after, MIN_RETRY_DELAY_SECONDS) if failure.cause == FailureCause.BUSY else 0
                )
                if (
                    is_last_attempt
                    or failure.is_permanent
                    or failure.cause in _NON_RETRYABLE_CAUSES
                    or delay_seconds > min(MAX_RETRY_DELAY_SECONDS, deadline - time.monotonic())
                ):
                    break
                time.sleep(delay_seconds)
                retry_prompt = self._build_retry_prompt(failure)
                timeout_seconds /= 2 if failure.cause == FailureCause.TIMEOUT else 1
        outcome.seconds = time.monotonic() - started_at
        return outcome

    def _send(
        self,
        outcome: RequestOutcome,
        messages: list[ChatMessage],
        schema: JsonObject,
        timeout_seconds: float,
        deadline: float,
    ) -> Completion:
        client, prompt_tokens = self.client, estimate_message_tokens(messages)
        max_tokens = (
            max(MAX_REPLY_TOKENS, min(MAX_REASONING_TOKENS, self.context_tokens - prompt_tokens))
            if client.is_reasoning_model
            else MAX_REPLY_TOKENS
        )
        with client.acquire_slot(max(0, min(QUEUE_TIMEOUT_FACTOR * timeout_seconds, deadline - time.monotonic()))):
            if time.monotonic() >= deadline:
                raise CompletionError(FailureCause.TIMEOUT)
            spent = reserved = prompt_tokens + max_tokens  # A request that times out may still be billed in full.
            if self.budget:
                self.budget.reserve(reserved)
            outcome.requests += 1
            remaining_seconds = min(timeout_seconds, deadline - time.monotonic())
            try:
                completion = client.complete(messages, schema, max_tokens, remaining_seconds)
            except CompletionError as failure:
                spent = spent if failure.cause in _BILLED_CAUSES else 0
                if failure.cause == FailureCause.REJECTED and (seconds := deadline - time.monotonic()) > 0:
                    client.confirm_rejection(failure, min(timeout_seconds, seconds))
                if not self.is_secret_turn:
                    client.record_failure(failure)
                raise
            else:
                client.record_success()
                if completion.usage and self.limits.record_prompt_size(prompt_tokens, completion.usage.prompt):
                    outcome.problems.append(FailureCause.PROMPT_TRUNCATED)
                usage = completion.usage or Usage(
                    prompt_tokens, 0, estimate_tokens(completion.content + completion.reasoning)
                )
                outcome.usage = Usage(*map(sum, zip(outcome.usage, usage, strict=True)))
                spent = usage.prompt + usage.completion
                return completion
            finally:
                if self.budget:
                    self.budget.settle(reserved, spent)

    def _build_retry_prompt(self, failure: CompletionError) -> str:
        """The invalid reply is not included, because it may be very long or contain chat template tokens."""
        phrases = load_phrases(self.language)["repair"]
        problem = phrases.get(failure.detail) or phrases.get(failure.cause)
        return "\n" + phrases["again"].format(problem=problem) if problem else ""
