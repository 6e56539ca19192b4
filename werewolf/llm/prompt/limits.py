"""The limits that one seat's prompts have run into. They never affect another seat."""

from collections.abc import Sequence
from dataclasses import dataclass

from werewolf.llm.client.completions import FailureCause

MIN_CONTEXT_TOKENS = 2048
# A lower count is not evidence of truncation: some servers report only the tokens that were not cached.
MIN_TRUNCATED_PROMPT_TOKENS = 1024
MIN_TOKENS_PER_ESTIMATED_TOKEN = 0.35
MIN_COMPARED_GROWTH_TOKENS = 100


def is_prompt_truncated(sizes: Sequence[int], previous_sizes: Sequence[int] = (0, 0)) -> bool:
    """Whether the endpoint counted too few tokens for a prompt, or for its growth since the previous prompt.

    Each argument is a prompt's estimated and reported token count.
    """
    (estimated, reported), (previous_estimated, previous_reported) = sizes, previous_sizes
    growth = estimated - previous_estimated
    return reported >= MIN_TRUNCATED_PROMPT_TOKENS and (
        reported < MIN_TOKENS_PER_ESTIMATED_TOKEN * estimated
        or (
            growth >= MIN_COMPARED_GROWTH_TOKENS
            and reported - previous_reported < MIN_TOKENS_PER_ESTIMATED_TOKEN * growth
        )
    )


@dataclass
class PromptLimits:
    context_tokens: int = 0  # 0: the endpoint's configured context.
    refusal_count: int = 0  # The number of refusals in a row.
    omitted_event_count: int = 0  # The text of this many initial events is replaced by their claims.
    omits_names: bool = False
    omits_lessons: bool = False
    needs_rebuild: bool = False  # Whether the stored messages may contain refused text.
    last_sizes: Sequence[int] = (0, 0)

    def get_context_tokens(self, configured_tokens: int) -> int:
        return min(self.context_tokens or configured_tokens, configured_tokens)

    def record_failure(self, cause: FailureCause, estimated_tokens: int) -> None:
        if cause == FailureCause.TOO_LONG:
            self._shrink_context(estimated_tokens * 3 // 4)
        elif cause in (FailureCause.MODERATED, FailureCause.REJECTED):
            # An endpoint does not say which text it refused, so all text that players wrote is omitted.
            self.omits_lessons |= self.refusal_count > 0
            self.refusal_count += 1
            self.omits_names = self.needs_rebuild = True

    def record_prompt_size(self, estimated_tokens: int, reported_tokens: int) -> bool:
        """Return whether the endpoint truncated the prompt, in which case later prompts are shorter."""
        sizes = (estimated_tokens, reported_tokens)
        is_truncated = is_prompt_truncated(sizes, self.last_sizes)
        if is_truncated:
            self._shrink_context(min(sizes))
        self.last_sizes = sizes
        return is_truncated

    def _shrink_context(self, tokens: int) -> None:
        self.context_tokens = max(MIN_CONTEXT_TOKENS, self.get_context_tokens(tokens))
