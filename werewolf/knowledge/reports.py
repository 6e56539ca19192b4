"""Builds a game's review report in the active language, for pages, REST and MCP."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from league.tables.models import Game
from league.tables.selectors import read_stored_events
from werewolf.knowledge import decision_scoring
from werewolf.knowledge.compressed_json import decompress_json
from werewolf.knowledge.events import get_final_roles
from werewolf.knowledge.finding_text import describe_finding
from werewolf.knowledge.models import Generation, Remark, Review
from werewolf.knowledge.replayed_choices import list_substitute_turns
from werewolf.knowledge.report_text import (
    describe_change,
    describe_claims,
    describe_deaths,
    describe_event,
    describe_move,
    describe_private_information,
    describe_verdict,
    format_day_and_phase,
    list_notes,
)
from werewolf.knowledge.report_types import (
    BestPlayerReport,
    Decision,
    DecisionReport,
    LessonChange,
    LessonCitation,
    MoveSummary,
    ParameterChange,
    ReviewReport,
    SeatReport,
    StoredReview,
    Suspect,
    SuspicionHistory,
    TurningPointReport,
)
from werewolf.knowledge.review_lessons import ReviewLesson, find_lesson, list_review_lessons
from werewolf.knowledge.selectors import MeasuredLesson, get_page_language, list_generation_lessons
from werewolf.players.deaths import list_dead_seats
from werewolf.rules import Event
from werewolf.talk import Reason, Why, word_reason

MAX_SUSPECTS = 3


def _load_lessons_by_key(review: Review, language: str) -> dict[str, MeasuredLesson]:
    """Describe the generation that `review` produced, or the next retained one, or else the current one."""
    generations = Generation.objects.filter(base=review.league_id).order_by("number")
    produced = generations.filter(number__gte=review.generation).first() if review.generation else None
    lessons = list_generation_lessons(produced or generations.latest("number"), language)
    return {lesson.key: lesson for lesson in lessons}


class _ReportBuilder:
    def __init__(self, review: Review, audience_events: Sequence[tuple[int, Event]]) -> None:
        self.language = get_page_language()
        self.lessons = _load_lessons_by_key(review, self.language)
        self.review_lessons = list_review_lessons(review.league_id, self.language)
        self.audience_events = audience_events
        self.events = [event for _audience, event in audience_events]
        self.roles = get_final_roles(self.events)
        remarks = Remark.objects.filter(game=review.game_id).order_by("pk")
        self.remarks = {(remark.kind, remark.seat, remark.turn): remark.text for remark in remarks}

    def describe_decision(self, decision: Decision) -> DecisionReport:
        seat = decision["seat"]
        visible_events = [event for audience, event in self.audience_events[: decision["at"]] if audience >> seat & 1]
        dead_seats = {other for event in visible_events for other in list_dead_seats(event)}
        odds = {other: percent for other, percent in enumerate(decision["odds"], 1) if other not in {seat, *dead_seats}}
        verdict = decision_scoring.compute_verdict(decision)
        change = None if decision.get("substitute") else decision.get("change")
        target = decision_scoring.get_target(decision["move"]) if decision["move"] else 0
        reasons = [word_reason(Reason(Why(why), *seats), self.language) for why, *seats in decision["reasons"]]
        return {
            "at": self._find_moment(decision),
            "seat": seat,
            "when": format_day_and_phase(decision["day"], decision["phase"]),
            "did": describe_move(decision["move"]),
            "target": {"seat": target, "role": self.roles[target]} if target else None,
            "secrets": describe_private_information(visible_events),
            "heard": describe_claims(visible_events, seat),
            "deaths": describe_deaths(visible_events),
            "sought": "seer" if decision_scoring.is_wolf(self.roles[seat]) else "wolf",
            "suspects": _list_suspects(odds),
            "agreed": decision_scoring.is_advised_move(decision),
            "advice": describe_move(decision["advice"]),
            # A wolf's reasons are its public justification, not its real motive.
            "reasons": [_("Its cover story:"), *reasons]
            if reasons and decision_scoring.is_wolf(self.roles[seat])
            else reasons,
            "lessons": self._cite_lessons(decision),
            "verdict": verdict,
            "verdict_text": describe_verdict(verdict),
            "chance_change": change,
            "chance_text": None if change is None else describe_change(decision),
            "finding": decision_scoring.get_finding(decision),
            "notes": list_notes(decision),
            "substitute": decision.get("substitute", False),
            "reasoning": self.remarks.get((Remark.Kind.REASONING, seat, decision["turn"])) or None,
        }

    def _find_moment(self, decision: Decision) -> int:
        """A night turn or a shot that produced no event is placed at the last event that its seat had seen."""
        index, seat = decision["at"], decision["seat"]
        audience, event = self.audience_events[index]
        is_own_event = event["kind"] == "shot" or (audience >> seat & 1 and not audience & 1)
        if is_own_event or (not decision["phase"].startswith("night-") and "hunter" not in decision["phase"]):
            return index
        return next(earlier for earlier in reversed(range(index)) if self.audience_events[earlier][0] >> seat & 1)

    def _cite_lessons(self, decision: Decision) -> list[LessonCitation]:
        """Return the advice against a mistake, and then the league's own lesson on the move, if it has one."""
        finding = decision_scoring.get_finding(decision) or ("lost_potion" if "unused_potions" in decision else None)
        citations = [describe_finding(finding)] if finding else []
        move, role = decision["move"], self.roles[decision["seat"]]
        if not move or (not finding and decision_scoring.compute_verdict(decision) in ("neutral", "substitute")):
            return citations
        keys = _list_lesson_keys(decision, move, role, finding)
        lesson = find_lesson(self.review_lessons, role, move["action"], keys)
        return [*citations, _cite_lesson(lesson)] if lesson else citations

    def describe_biggest_mistake(self, decisions: list[Decision]) -> DecisionReport | None:
        """A false check comes first: its cost is borne by every later decision of the village."""
        mistakes = [decision for decision in decisions if decision_scoring.get_finding(decision)]
        worst = min(mistakes, key=lambda each: (each["finding"][0] != "false_check", each["change"]), default=None)
        return self.describe_decision(worst) if worst else None

    def describe_seat(self, seat: int, decisions: list[Decision]) -> SeatReport:
        seat_decisions = [decision for decision in decisions if decision["seat"] == seat]
        return {
            "seat": seat,
            "role": self.roles[seat],
            "decisions": [self.describe_decision(decision) for decision in seat_decisions],
            "mattered_most": list(map(seat_decisions.index, decision_scoring.list_key_decisions(seat_decisions))),
            "own_review": self.remarks.get((Remark.Kind.REVIEW, seat, None)) or None,
        }

    def describe_turning_point(self, suspicion: SuspicionHistory, winner: str) -> TurningPointReport | None:
        point = decision_scoring.find_turning_point(suspicion, self.roles, winner)
        if point is None:
            return None
        text = describe_event(self.events[point.event_index])
        return {"at": point.event_index, "before": point.before, "after": point.after, "text": text}

    def describe_best_player(
        self, decisions: list[Decision], suspicion: SuspicionHistory, winner: str
    ) -> BestPlayerReport:
        seat = decision_scoring.find_best_player(decisions, self.roles, winner)
        merits = [decision_scoring.get_merit(decision) for decision in decisions if decision["seat"] == seat]
        counts = {
            "helped": sum(merit >= decision_scoring.MIN_SIGNIFICANT_POINTS for merit in merits),
            "hurt": sum(merit <= -decision_scoring.MIN_SIGNIFICANT_POINTS for merit in merits),
            "percent": round(sum(odds[seat - 1] for _event_index, odds in suspicion) / len(suspicion)),
        }
        text = _(
            "Moves that helped their side: %(helped)d. Moves that hurt it: %(hurt)d. Suspicion drawn: %(percent)d%%."
        )
        return {"seat": seat, "role": self.roles[seat], "text": text % counts}


def _list_lesson_keys(decision: Decision, move: MoveSummary, role: str, finding: str | None) -> list[str]:
    """Return the features and tactics that the move is about. A move with none gets the lesson on its action."""
    if finding == "vote_on_seer":
        return ["seer_is_uncontested"]
    if move["action"] == "vote":
        return decision["lessons"]
    claimed_role = decision_scoring.get_claimed_role(move)
    if move["action"] != "speech" or finding in ("false_check", "false_role", "weak_speech"):
        return []
    if decision_scoring.is_wolf(role):
        return ["story"] if claimed_role == "seer" else ["cover"] if claimed_role else []
    return [f"{role}_reveal"] if finding or claimed_role == role else []


def _cite_lesson(lesson: MeasuredLesson | ReviewLesson) -> LessonCitation:
    return {"key": lesson.key, "title": lesson.title, "text": lesson.text}


def _list_suspects(odds: dict[int, int]) -> list[Suspect]:
    """Return up to `MAX_SUSPECTS` seats by descending probability, excluding ties with an omitted seat."""
    ranked = sorted(odds, key=lambda seat: -odds[seat])
    cutoff_percent = odds[ranked[MAX_SUSPECTS]] if len(ranked) > MAX_SUSPECTS else 0
    return [{"seat": seat, "percent": odds[seat]} for seat in ranked if odds[seat] > cutoff_percent]


def describe_changes(changes: Sequence[ParameterChange], lessons: dict[str, MeasuredLesson]) -> list[LessonChange]:
    return [
        {**_cite_lesson(lessons[key]), "kind": lessons[key].kind, "before": before, "after": after}
        for key, before, after in changes
        if key in lessons
    ]


def _drop_invalid_targets(decisions: Sequence[Decision], roles: dict[int, str]) -> None:
    """Release 0.1.0 stored any JSON value that came as the `target` of a `self_destruct`."""
    for decision in decisions:
        move = decision["move"]
        if move and move["action"] == "self_destruct" and roles[decision["seat"]] == "wolf":
            decision["move"] = {"action": "self_destruct", "target": 0}


def _mark_legacy_substitutes(decisions: Sequence[Decision], game: Game) -> None:
    """Release 0.1.0 did not store which moves were the substitute's."""
    if decisions and "change" not in decisions[0] and game.steps.filter(action__in=("away", "bar")).exists():
        substitute_turns = list_substitute_turns(game)
        for decision in decisions:
            decision["substitute"] = (decision["seat"], decision["turn"]) in substitute_turns


def build_review_report(game: Game, *, preferred_seats: Sequence[str] | None = None) -> ReviewReport | None:
    """Return None until `game` has been reviewed. The caller must check that the reader may see `game`.

    With `preferred_seats`, only one seat has decisions: the first of these that exists, or else the best player's.
    """
    review = Review.objects.filter(game=game, state=Review.State.DONE).first()
    if review is None:
        return None
    stored: StoredReview = decompress_json(review.packed)
    builder = _ReportBuilder(review, read_stored_events(game))
    _drop_invalid_targets(stored["decisions"], builder.roles)
    _mark_legacy_substitutes(stored["decisions"], game)
    final_decisions = decision_scoring.drop_superseded_picks(stored["decisions"])
    best_player = builder.describe_best_player(final_decisions, stored["suspicion"], game.winner)
    decisions = stored["decisions"]
    if preferred_seats is not None:
        existing_seats = (int(seat) for seat in preferred_seats if seat in map(str, builder.roles))
        selected_seat = next(existing_seats, best_player["seat"])
        decisions = [decision for decision in decisions if decision["seat"] == selected_seat]
    return {
        "winner": game.winner,
        "played_by_generation": game.options.get("generation"),
        "taught_generation": review.generation,
        "turning_point": builder.describe_turning_point(stored["suspicion"], game.winner),
        "best_player": best_player,
        "biggest_mistake": builder.describe_biggest_mistake(final_decisions),
        "learned": describe_changes(stored["changes"], builder.lessons),
        "suspicion": stored["suspicion"],
        "seats": [builder.describe_seat(seat, decisions) for seat in builder.roles],
    }
