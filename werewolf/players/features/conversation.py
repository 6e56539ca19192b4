"""What the speeches leave open between seats: questions, broken promises, cited facts and new information."""

from typing import NamedTuple

from werewolf.rules import Question
from werewolf.talk import Reason

# These keep the replies within the length limit of a speech.
MAX_DISTINCT_QUESTIONS = 7  # To one seat.
MAX_QUESTIONS_PER_ASKER = 5


class OpenQuestion(NamedTuple):
    asker: int
    question: Question
    is_about_past_ballot: bool = False


class Development(NamedTuple):
    """New information that can justify a changed vote."""

    speech_index: int  # The number of speeches before it.
    reason: Reason
    cited_by: int = 0  # The speaker, if `reason` is a fact that was cited and not a new claim.


class BrokenCall(NamedTuple):
    announced: int
    cast: int
    developments: list[Development]  # Between the announcement and the ballot.
    speech_index: int  # The number of speeches before the ballot.


class ConversationState:
    def __init__(self) -> None:
        self.speech_count = 0
        self.election_index = 0  # The number of speeches before the sheriff ballot.
        self.last_speech_indices: dict[int, int] = {}
        self.open_questions: dict[int, list[OpenQuestion]] = {}  # By the seat that is asked.
        self.dodges: dict[int, int] = {}  # The asker, by the seat that spoke without answering.
        self.developments: list[Development] = []
        self.false_citations: list[Development] = []
        self.broken_calls: dict[int, BrokenCall] = {}  # The latest, by voter.

    def record_speech(self, seat: int) -> None:
        self.last_speech_indices[seat] = self.speech_count
        self.speech_count += 1

    def add_question(self, new: OpenQuestion) -> None:
        """Record `new`, unless it is a repetition or exceeds a limit."""
        pending = self.open_questions.setdefault(new.question["target"], [])
        subjects = {(each.question["topic"], each.question.get("about")) for each in (*pending, new)}
        asked_count = sum(each.asker == new.asker for each in pending)
        if new not in pending and len(subjects) <= MAX_DISTINCT_QUESTIONS and asked_count < MAX_QUESTIONS_PER_ASKER:
            pending.append(new)

    def add_development(self, reason: Reason, cited_by: int = 0) -> None:
        self.developments.append(Development(self.speech_count, reason, cited_by))

    def is_silent_since(self, seat: int, speech_index: int) -> bool:
        """Whether `seat` has not spoken since `speech_index` speeches had been made."""
        return self.last_speech_indices.get(seat, -1) < speech_index

    def list_developments_since_election(self) -> list[Development]:
        return [each for each in self.developments if each.speech_index >= self.election_index]

    def list_developments(self, seat: int) -> list[Development]:
        """Return those since the last speech of `seat`."""
        last_index = self.last_speech_indices.get(seat, -1)
        return [each for each in self.developments if each.speech_index > last_index]
