"""One seat's messages. They are append-only until they exceed the context, so that prefix caches hit."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import NotRequired, TypedDict

from league.json_codec import encode_json
from werewolf.llm.client.providers import ChatMessage, JsonObject
from werewolf.llm.prompt.limits import PromptLimits
from werewolf.llm.prompt.narration import format_event, summarize_events
from werewolf.llm.prompt.phrases import estimate_tokens, load_phrases, sanitize_text
from werewolf.rules import Event

MESSAGE_OVERHEAD_TOKENS = 5  # The chat template's overhead for each message.
SUMMARY_SHARE = 0.6  # The summary's share of the free tokens. The rest is left for appending later turns.


def make_message(role: str, content: str) -> ChatMessage:
    return {"role": role, "content": content}


def estimate_message_tokens(messages: Sequence[ChatMessage]) -> int:
    return sum(estimate_tokens(message["content"]) + MESSAGE_OVERHEAD_TOKENS for message in messages)


class StoredConversation(TypedDict):
    """The storage format of `Transcript.conversation`."""

    language: str
    messages: list[ChatMessage]
    told: int
    spoken: str
    limits: NotRequired[JsonObject]


@dataclass
class Conversation:
    language: str
    messages: list[ChatMessage] = field(default_factory=list)
    event_count: int = 0  # The number of the seat's events that `messages` covers.
    last_speech: str = ""  # The seat's last speech, which is not repeated in the next prompt.
    limits: PromptLimits = field(default_factory=PromptLimits)

    @classmethod
    def from_json(cls, stored: StoredConversation) -> Conversation:
        limits = PromptLimits(**stored.get("limits", {}))
        return cls(stored["language"], stored["messages"], stored["told"], stored["spoken"], limits)

    def to_json(self) -> StoredConversation:
        stored: StoredConversation = {
            "language": self.language,
            "messages": self.messages,
            "told": self.event_count,
            "spoken": self.last_speech,
        }
        if self.limits != PromptLimits():
            stored["limits"] = asdict(self.limits)
        return stored

    def build_request(
        self,
        events: Sequence[Event],
        question: str,
        max_tokens: int,
        build_system_message: Callable[[], str],
        *,
        verbatim: bool = True,
    ) -> list[ChatMessage]:
        """Return the next request's messages, within `max_tokens`. `events` is the seat's complete event list."""
        limits = self.limits
        if limits.needs_rebuild:
            self.messages, self.event_count, self.last_speech = [], 0, ""
            limits.omitted_event_count, limits.needs_rebuild, limits.last_sizes = len(events), False, (0, 0)
        first_verbatim_index = limits.omitted_event_count if verbatim else len(events)
        new_lines = [
            self._format_event(event, index >= first_verbatim_index)
            for index, event in enumerate(events[self.event_count :], self.event_count)
        ]
        prefix = self.messages or [make_message("system", build_system_message())]
        request = [*prefix, make_message("user", "\n".join(filter(None, [*new_lines, question])))]
        if estimate_message_tokens(request) <= max_tokens:
            return request
        limits.last_sizes = (0, 0)  # Sizes are comparable only while messages are appended.
        system = make_message("system", build_system_message())
        free_tokens = max_tokens - estimate_message_tokens([system, make_message("user", question)])
        history = summarize_events(events, self.language, int(free_tokens * SUMMARY_SHARE), first_verbatim_index)
        return [system, make_message("user", f"{history}\n{question}")]

    def extend(self, request: list[ChatMessage], answer: JsonObject, event_count: int) -> None:
        """Store `request` followed by the `answer` that was played. Failed attempts and retry prompts are omitted."""
        sanitized = {name: sanitize_text(value) if isinstance(value, str) else value for name, value in answer.items()}
        self.messages = [*request, make_message("assistant", encode_json(sanitized).decode())]
        self.event_count, self.last_speech = event_count, answer.get("text", "")

    def _format_event(self, event: Event, verbatim: bool) -> str:
        line = format_event(event, self.language, verbatim=verbatim)
        if self.last_speech and event.get("text") == self.last_speech and event["n"] == self.event_count + 1:
            return line.partition(' "')[0] + " " + load_phrases(self.language)["events"]["as_written"]
        return line
