"""Checks a model by playing a turn with it, for the admin's test and `moontable doctor`."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from league.errors import ServiceError
from werewolf.llm.catalogue import get_model
from werewolf.llm.client.completions import CompletionError, FailureCause
from werewolf.llm.client.endpoint_client import EndpointClient, get_client
from werewolf.llm.client.providers import PROVIDERS, Endpoint, find_provider_at
from werewolf.llm.models import CAUSE_LABELS, LanguageModel
from werewolf.llm.move_requests import MAX_REPLY_TOKENS, RequestOutcome
from werewolf.llm.player import ModelPlayer, SeatContext
from werewolf.llm.prompt.conversation import Conversation, estimate_message_tokens, make_message
from werewolf.llm.prompt.limits import MIN_TRUNCATED_PROMPT_TOKENS
from werewolf.llm.prompt.system_prompt import MIN_CONTEXT_TOKENS_FOR_ALL_RULES
from werewolf.players.builtin import ModelParameters
from werewolf.rules import DEFAULT_BOARD, Game, Move, SeededChance, View, Viewer

MAX_CHECKED_CONTEXT_TOKENS = 16_000
MIN_REPORTED_SHARE = 0.85  # Of the token count that the short prompt predicts for the long one.

_ADDRESS_FIX = gettext_lazy("Check the address, the model's name, the provider and the extra request fields.")
_CONTEXT_FIX = gettext_lazy(
    "Raise the server's context (OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp), "
    "and set the same context for this model."
)
_REPLY_FIX = gettext_lazy("Choose the right provider, turn thinking off, or use a more capable model or cheap mode.")
_FIXES = {
    FailureCause.TIMEOUT: gettext_lazy("Allow more seconds for a request, or turn thinking off."),
    FailureCause.UNREACHABLE: gettext_lazy("Check the address, and that its server is running."),
    FailureCause.SERVER: _ADDRESS_FIX,
    FailureCause.REJECTED: _ADDRESS_FIX,
    FailureCause.BUSY: gettext_lazy("Try again later, or allow fewer requests at once."),
    FailureCause.KEY: gettext_lazy("Enter a valid API key, and check the account with the provider."),
    FailureCause.CREDIT: gettext_lazy("Check the balance, plan and quota with the provider."),
    FailureCause.TOO_LONG: _CONTEXT_FIX,
}


class Finding(NamedTuple):
    status: Literal["ok", "warning", "failed"]
    detail: str
    fix: str = ""


class _RecordingContext(SeatContext):
    outcome: RequestOutcome[Move]

    def get_client(self, endpoint: Endpoint) -> EndpointClient:
        """A new client, because the tables' client may have an open circuit, and must not inherit a failure."""
        return EndpointClient(endpoint)

    def record_turn(
        self, view: View, outcome: RequestOutcome[Move], move: Move, conversation: Conversation | None
    ) -> None:
        self.outcome = outcome


def check_model(name: str) -> list[Finding]:
    """`name` has no `llm:` prefix. The requests are outside the budgets."""
    try:
        model = get_model(name)
    except ServiceError as error:
        return [Finding("failed", str(error), _("Correct the model's settings."))]
    outcome = _play_speech_turn(model, "zh" if (get_language() or "").startswith("zh") else "en")
    if outcome.value is None:
        cause = outcome.problems[-1]
        detail = f"{CAUSE_LABELS[cause]}. {outcome.error_detail}".strip()
        return [Finding("failed", detail, str(_FIXES.get(cause, _REPLY_FIX))), *_check_provider(model.endpoint)]
    get_client(model.endpoint).record_success()
    values = {"model": model, "seconds": outcome.seconds, "text": outcome.value.get("text", "")[:200]}
    detail = _("The model %(model)s answered in %(seconds).1f seconds. Its speech in a test game: %(text)s")
    return [
        Finding("ok", detail % values),
        *(() if model.phrases_only else _check_context(model.endpoint, outcome)),
        *_check_provider(model.endpoint),
    ]


def _play_speech_turn(model: LanguageModel, language: str) -> RequestOutcome[Move]:
    board, seat_context = DEFAULT_BOARD, _RecordingContext()
    deal = dict(zip(board.seats, board.deck, strict=True))
    game = Game(board.parse_options("classic"), deal, SeededChance(1), board=board)
    while not (game.turns and "speech" in game.turns[next(iter(game.turns))].actions):
        game.timeout(next(iter(game.turns))) if game.turns else game.resume()
    player = ModelPlayer(
        model.endpoint, ModelParameters.shipped(), 0, phrases_only=model.phrases_only, seat_context=seat_context
    )
    player.act(Viewer(game, next(iter(game.turns)), language).view())
    return seat_context.outcome


def _check_context(endpoint: Endpoint, turn: RequestOutcome[Move]) -> Iterator[Finding]:
    """Repeat the turn's prompt until it fills the context, and compare the token counts that the endpoint reports."""
    if endpoint.context_tokens < MIN_CONTEXT_TOKENS_FOR_ALL_RULES:
        detail = _("A context of %(tokens)d tokens has no room for the full rules or for most speeches.")
        yield Finding("warning", detail % {"tokens": endpoint.context_tokens}, str(_CONTEXT_FIX))
    system, question = turn.messages
    short_tokens = estimate_message_tokens(turn.messages)
    free_tokens = min(endpoint.context_tokens, MAX_CHECKED_CONTEXT_TOKENS) - MAX_REPLY_TOKENS - short_tokens
    padding = [make_message("user", system["content"]), make_message("assistant", "{}")]
    messages = [system, *padding * max(0, free_tokens // estimate_message_tokens(padding)), question]
    try:
        usage = EndpointClient(endpoint).complete(messages, turn.schema, MAX_REPLY_TOKENS, endpoint.seconds).usage
    except CompletionError as failure:
        detail = _("A prompt as long as those late in a game failed: %(cause)s.")
        fix = _FIXES.get(failure.cause, _CONTEXT_FIX)
        yield Finding("warning", detail % {"cause": CAUSE_LABELS[failure.cause]}, str(fix))
        return
    expected_tokens = turn.usage.prompt / turn.requests / short_tokens * estimate_message_tokens(messages)
    if usage and MIN_TRUNCATED_PROMPT_TOKENS <= usage.prompt < MIN_REPORTED_SHARE * expected_tokens:
        detail = _("The endpoint truncated a long prompt to %(reported)d tokens. The context is set to %(tokens)d.")
        values = {"reported": usage.prompt, "tokens": endpoint.context_tokens}
        yield Finding("warning", detail % values, str(_CONTEXT_FIX))


def _check_provider(endpoint: Endpoint) -> Iterator[Finding]:
    name = find_provider_at(endpoint.url)
    if name and name != endpoint.provider:
        values = {"usual": PROVIDERS[name].label, "chosen": PROVIDERS[endpoint.provider].label, "name": name}
        yield Finding(
            "warning",
            _("This is the usual address of %(usual)s, but the provider is %(chosen)s.") % values,
            _("Choose %(usual)s in the admin, or for llm:default set MOONTABLE_LLM_PROVIDER=%(name)s.") % values,
        )
