"""Models for written lessons, generations of measured lessons, reviews and training runs."""

from werewolf.knowledge.models.admissions import Admission, OwnerAllowance
from werewolf.knowledge.models.generations import (
    BoardMeasurement,
    Generation,
    KnowledgeBase,
    LearnedRecord,
    Measurement,
    Review,
    Training,
)
from werewolf.knowledge.models.lessons import Lesson, LessonAssignment
from werewolf.knowledge.models.remarks import Remark

__all__ = [
    "Admission",
    "BoardMeasurement",
    "Generation",
    "KnowledgeBase",
    "LearnedRecord",
    "Lesson",
    "LessonAssignment",
    "Measurement",
    "OwnerAllowance",
    "Remark",
    "Review",
    "Training",
]
