"""Table talk: parsing free text into claims and questions, and generating text from a player's intent."""

from werewolf.rules.text import PERSONALITIES
from werewolf.talk.generation.speaker import Speaker, word_reason
from werewolf.talk.generation.suggestions import Suggestion, suggest_answers
from werewolf.talk.intent import (
    Accusation,
    Acknowledgement,
    Claim,
    Ground,
    Intent,
    NightPlan,
    Objection,
    Occasion,
    Reason,
    Reply,
    Reversal,
    Why,
)
from werewolf.talk.parsing.badge import read_badge_plan
from werewolf.talk.parsing.claims import read_claims
from werewolf.talk.parsing.night_plan import read_night_plan
from werewolf.talk.parsing.questions import read_questions

__all__ = [
    "PERSONALITIES",
    "Accusation",
    "Acknowledgement",
    "Claim",
    "Ground",
    "Intent",
    "NightPlan",
    "Objection",
    "Occasion",
    "Reason",
    "Reply",
    "Reversal",
    "Speaker",
    "Suggestion",
    "Why",
    "read_badge_plan",
    "read_claims",
    "read_night_plan",
    "read_questions",
    "suggest_answers",
    "word_reason",
]
