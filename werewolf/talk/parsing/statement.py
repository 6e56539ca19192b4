"""The unit that extractors return and `claims` merges."""

from enum import Enum, auto
from typing import Literal, NamedTuple

type StatementKind = Literal["role", "check", "saved", "poisoned", "protected", "opinion", "vote"]


class Evidence(Enum):
    """How clearly a night report is the speaker's own."""

    EXPLICIT = auto()  # "I checked 3", which also claims the role
    OWNERLESS = auto()  # "3号查杀", which may repeat another seat's report
    CONTEXTUAL = auto()  # "4 good", which is a report only after a claim of the role


class Statement(NamedTuple):
    kind: StatementKind
    clause_index: int
    target: int = 0
    # For a check or an opinion, positive means wolf. For a role or a vote, negative means that it is denied.
    weight: float = 1.0
    role: str = ""
    evidence: Evidence = Evidence.EXPLICIT
