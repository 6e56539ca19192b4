"""The input of text generation. No type here holds the speaker's true role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from werewolf.rules import Answer, Board, Claim, Question
from werewolf.rules.events import SpeechEvent, Topic

# Anything that `load_board` accepts: a board, its id, or the `board` of a view.
type BoardLike = Board | str | Mapping[str, Any] | None


class Why(StrEnum):
    """A kind of reason about `Reason.seat`; some name a second seat, `Reason.other`. Either may be the speaker."""

    CHECKED_WOLF = "checked_wolf"  # other, as seer, called seat a wolf
    RIVAL_CLAIM = "rival_claim"  # seat claims the same role as other
    FALSE_CHECK = "false_check"  # seat, as seer, called other a wolf, and other looks or proved good
    CLEARED_SUSPECT = "cleared_suspect"  # seat, as seer, cleared other, who looks like a wolf
    CLEARED_BY_FAKE = "cleared_by_fake"  # seat was cleared by other, who looks like a false seer
    VOTED_AGAINST = "voted_against"  # seat voted to exile other, who looks good
    VOTED_WITH = "voted_with"  # seat voted the same way as other, who looks like a wolf
    ACCUSED_THEN_JOINED = "accused_then_joined"  # seat called other a wolf, then voted with other
    BROKE_WORD = "broke_word"  # seat called a vote on other, then voted otherwise
    BACKED_FOR_SHERIFF = "backed_for_sheriff"  # seat voted for other as sheriff, who looks like a wolf
    DEFENDED = "defended"  # seat spoke up for other, who looks like a wolf
    ATTACKED = "attacked"  # seat spoke against other, who looks good
    CHANGED_STORY = "changed_story"  # seat's claims contradict each other
    LATE_CLAIM = "late_claim"  # seat claimed a role only in a later speech
    STILL_ALIVE = "still_alive"  # seat claims to be the seer, and the wolves leave seat alone
    WITHDREW = "withdrew"  # seat stood for sheriff, then withdrew
    ABSTAINED = "abstained"  # seat cast no ballot
    QUIET = "quiet"  # seat has spoken without taking a side
    FALSE_PROTECTION = "false_protection"  # seat, as guard, reported protecting other, who died that night
    SHOT_GOOD = "shot_good"  # seat shot other, who looks good
    AMBIGUOUS_SHOT = "ambiguous_shot"  # seat fired a shot on a board with a wolf king
    LOST_DUEL = "lost_duel"  # other, the knight, exposed seat as a wolf
    SELF_DESTRUCTED = "self_destructed"  # seat self-destructed
    DODGED_QUESTION = "dodged_question"  # seat spoke without answering other's question
    TURNED_ON_SHERIFF = "turned_on_sheriff"  # seat voted for other as sheriff, then accused other
    NEW_CLAIM = "new_claim"  # seat claimed a role after the speaker had announced a vote
    NEW_REPORT = "new_report"  # seat reported a night action after the speaker had announced a vote
    ELECTION_BALLOTS = "election_ballots"  # seat looks worse for who voted how in the election
    LATER_EVENTS = "later_events"  # seat looks worse for the ballots and deaths since the election
    ELIMINATION = "elimination"  # the other seats look better
    HUNCH = "hunch"  # no evidence to show

    CHECKED_GOOD = "checked_good"  # other, as seer, cleared seat
    SAVED = "saved"  # other, as witch, reported saving seat
    UNCONTESTED = "uncontested"  # nobody contests seat's role claim
    CHECK_FITS = "check_fits"  # seat's check on other fits what else is known
    VOTED_WOLF = "voted_wolf"  # seat voted to exile other, who looks like a wolf
    ATTACKED_BY_WOLF = "attacked_by_wolf"  # other, who looks like a wolf, went after seat
    DIED_AT_NIGHT = "died_at_night"  # seat died at night
    PROVEN_HUNTER = "proven_hunter"  # seat fired the hunter's shot
    GOT_BADGE = "got_badge"  # other passed the badge to seat
    PROTECTED = "protected"  # other, as guard, reported protecting seat on a peaceful night
    PROVEN_IDIOT = "proven_idiot"  # seat was revealed as the idiot
    PROVEN_KNIGHT = "proven_knight"  # seat duelled
    SURVIVED_DUEL = "survived_duel"  # other, the knight, duelled seat and died
    SHOT_WOLF = "shot_wolf"  # seat shot other, who looks like a wolf
    TAKEN_BY_WOLF = "taken_by_wolf"  # other, the white wolf king, self-destructed with seat as the target
    KEPT_WORD = "kept_word"  # seat called a vote on other, and cast it
    NO_WOLF_CHECK = "no_wolf_check"  # no claimed seer has called seat a wolf
    DID_NOT_VOTE = "did_not_vote"  # seat never voted for other, although a speaker said so
    SOUNDS_HONEST = "sounds_honest"  # no evidence to show

    @property
    def is_favourable(self) -> bool:
        """Whether the reason supports trusting `Reason.seat`: true from CHECKED_GOOD on."""
        return self in _FAVOURABLE


_FAVOURABLE = frozenset(list(Why)[list(Why).index(Why.CHECKED_GOOD) :])


@dataclass(frozen=True, slots=True)
class Reason:
    why: Why
    seat: int
    other: int = 0


class Occasion(StrEnum):
    CAMPAIGN = "campaign"
    DAY = "day"
    TIE = "tie"
    LAST_WORDS = "last_words"


@dataclass(frozen=True, slots=True)
class Accusation:
    """A claim against the speaker: `kind` is the claim's (`check`, `suspect` or `vote`)."""

    by: int
    kind: str = "suspect"


@dataclass(frozen=True, slots=True)
class Reply:
    """A reply to a question. Its content is the intent's claims and reasons on `topic`, if any."""

    asker: int
    topic: Topic
    about: int = 0  # the seat of an `opinion` or `reason` question; for `vote`, the target of a past ballot to explain
    declined: bool = False
    is_about_election: bool = False  # the past ballot was for sheriff
    denies_premise: bool = False  # a `reason` question about a seat on which the speaker had taken no stance

    def to_answer(self) -> Answer:
        return {"seat": self.asker, "topic": self.topic}


@dataclass(frozen=True, slots=True)
class Reversal:
    """The speaker did not cast a stated vote, or no longer backs the sheriff candidate that they voted for."""

    kind: Literal["vote", "sheriff"]
    previous: int  # the seat that was named or voted for
    cause: Reason | None = None
    persuaded_by: int = 0  # the seat whose argument caused it


@dataclass(frozen=True, slots=True)
class Acknowledgement:
    """The response to a fact that `citer` cited. For `refuted`, `reason` is the correction."""

    citer: int
    reason: Reason
    verdict: Literal["persuaded", "noted", "refuted"]


@dataclass(frozen=True, slots=True)
class Intent:
    """One speech. The text asserts exactly `claims`; the rest explains them.

    Checks and protections are in night order. A reason is placed beside the claim about its seat; list the strongest
    reason first.
    """

    claims: Sequence[Claim] = ()
    occasion: Occasion = Occasion.DAY
    day: int = 1
    reasons: Sequence[Reason] = ()
    accusations: Sequence[Accusation] = ()
    badge_plan: Sequence[int] = ()  # the seats that a claimed seer will check next
    badge_at_stake: bool = False  # the speaker holds the badge or is standing for it
    dawn: Sequence[int] | None = None  # last night's dead, once announced; empty for a peaceful night
    spoken_before: int = 0  # how many have spoken in this round
    yet_to_speak: int = 1  # how many speak later in this round
    seers: Sequence[int] = ()  # the seats that claim to be the seer
    dead: Sequence[int] = ()
    heard: Sequence[SpeechEvent] = ()  # the game's speech events so far, to avoid repeating their phrases
    sure: bool = False  # selects the confident wording
    questions: Sequence[Question] = ()
    replies: Sequence[Reply] = ()
    reversals: Sequence[Reversal] = ()
    queried_ballot: int = 0  # if set, a `vote` question asks why its target voted for this seat
    acknowledgement: Acknowledgement | None = None

    def get_claims(self, kind: str) -> list[Any]:
        """The claims of one `kind`. The element type depends on `kind`."""
        return [claim for claim in self.claims if claim["kind"] == kind]


@dataclass(frozen=True, slots=True)
class NightPlan:
    """What one wolf proposes to the pack. None means that the field was not mentioned."""

    target: int | None = None  # 0 is no kill
    target_role: str | None = None  # the presumed role of the target
    claimant: int | None = None  # who will claim to be the seer; 0 is nobody
    story_target: int | None = None  # the check that the claimant will report
    story_wolf: bool = True
    sell_out: int | None = None  # a packmate to vote against
    push: int | None = None  # whom the pack will vote for tomorrow
    sheriff: int | None = None  # the packmate to support in the election


class Ground(StrEnum):
    """Why a wolf does not follow a packmate's proposal."""

    PROTECTED = "protected"  # the victim is likely to be protected or saved
    BETTER_TARGET = "better_target"
    USEFUL_ALIVE = "useful_alive"  # the village is likely to exile the victim
    PACKMATE = "packmate"  # the victim is a wolf
    KILL_NEEDED = "kill_needed"  # the proposal was no kill
    RISKY_STORY = "risky_story"


@dataclass(frozen=True, slots=True)
class Objection:
    packmate: int
    ground: Ground
