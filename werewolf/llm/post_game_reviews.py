"""Post-game reviews: one call for each model seat, and one more that extracts lessons from the reviews."""

import logging
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from django.db import connection, transaction
from django.db.models import F

from league.errors import ServiceError
from league.tables.models import Game
from league.tables.snapshot import load_stored_snapshot
from werewolf.knowledge.eligibility import admit_game
from werewolf.knowledge.models import Lesson, Remark
from werewolf.knowledge.partitions import list_board_partitions
from werewolf.knowledge.services.lessons import propose_lesson
from werewolf.llm.catalogue import get_seat_model
from werewolf.llm.client.completions import FailureCause
from werewolf.llm.client.endpoint_client import get_client
from werewolf.llm.models import PLAYER_NAME_PREFIX, Call, LanguageModel, PostGameReviewTask, Transcript
from werewolf.llm.move_requests import QUEUE_TIMEOUT_FACTOR, Requester
from werewolf.llm.prompt import reviews
from werewolf.llm.prompt.conversation import Conversation
from werewolf.llm.prompt.system_prompt import build_system_prompt
from werewolf.llm.usage import Budget, record_call, releasing_connection
from werewolf.rules import load_board

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
LEASE_MARGIN_SECONDS = 60


def process_next_review_task() -> bool:
    """Lease and process one task. Return False if none is due."""
    now = time.time()
    due = PostGameReviewTask.objects.filter(leased_until__lt=now)
    task = due.select_related("game__league", "game__host").first()
    if task is None:
        return False
    if due.filter(pk=task.pk).update(leased_until=now + LEASE_MARGIN_SECONDS, tries=F("tries") + 1):
        if task.tries < MAX_ATTEMPTS:
            _PostGameReview(task.game).run()
        else:
            _finish_task(task.game)
    return True


def delete_orphaned_transcripts() -> None:
    """Delete the transcripts of aborted games, and any that a late reply stored after the review."""
    ended = Transcript.objects.exclude(game__status__in=Game.UNFINISHED)
    ended.exclude(game__in=PostGameReviewTask.objects.values("game")).delete()


class _PostGameReview:
    def __init__(self, game: Game) -> None:
        self.game, self.snapshot = game, load_stored_snapshot(game)
        self.seats = {seat.number: seat for seat in game.seats.order_by("number")}
        models = {
            number: get_seat_model(seat)
            for number, seat in self.seats.items()
            if seat.bot.startswith(PLAYER_NAME_PREFIX)
        }
        # With a hidden speech in the game, a model's review would be redacted, so none is requested.
        self.reviewers = {number: model for number, model in models.items() if model.writes_reviews and not game.hidden}
        # Lessons from a model need no approval. To prevent prompt injection, reviews of games with a human or an
        # agent receive only moves and claims, without any player's text.
        self.verbatim = all(seat.bot for seat in self.seats.values())

    def run(self) -> None:
        reviewed_seats = Call.objects.filter(game=self.game, purpose=Call.Purpose.REVIEW).values_list("seat", flat=True)
        if pending_seats := sorted(self.reviewers.keys() - set(reviewed_seats)):
            with ThreadPoolExecutor(min(model.endpoint.parallel for model in self.reviewers.values())) as pool:
                list(pool.map(self._review_seat, pending_seats))
        remarks = self.game.remarks.filter(kind=Remark.Kind.REVIEW, seat__in=self.reviewers).order_by("seat")
        texts = dict(remarks.exclude(text="").values_list("seat", "text"))
        if texts and admit_game(self.game):
            self._extract_lessons(texts)
        else:
            _finish_task(self.game)

    def _review_seat(self, seat: int) -> None:
        try:
            model, view = self.reviewers[seat], self.snapshot.get_view(seat)
            if not self.verbatim:  # A display name is also text that a player wrote.
                view = {**view, "names": {}}
            transcript = Transcript.objects.filter(game=self.game, seat=seat).first() if self.verbatim else None
            conversation = (
                Conversation.from_json(transcript.conversation) if transcript else Conversation(self.game.language)
            )
            requester, (question, schema) = (
                self._create_requester(model),
                reviews.build_review_question(self.game.language),
            )
            requester.limits = conversation.limits
            if conversation.limits.omits_names:
                view = {**view, "names": {}}
            build_messages = partial(
                conversation.build_request,
                reviews.truncate_at_death(view["events"], seat),
                question,
                build_system_message=partial(
                    build_system_prompt, view, self.seats[seat].personality, [], requester.context_tokens
                ),
                verbatim=self.verbatim,
            )
            outcome = requester.ask(build_messages, schema, reviews.read_review)
            with transaction.atomic():
                record_call(self.game, seat, model, Call.Purpose.REVIEW, outcome)
                if outcome.value:
                    lookup = {"game": self.game, "seat": seat, "kind": Remark.Kind.REVIEW}
                    Remark.objects.get_or_create(**lookup, defaults={"text": outcome.value})
        finally:
            connection.close()

    def _extract_lessons(self, texts: dict[int, str]) -> None:
        game, seat, view = self.game, min(texts), self.snapshot.get_view(0)
        partitions = list_board_partitions(load_board(view.get("board")))
        known_titles = list(game.league.lessons.filter(status__in=Lesson.IN_PLAY).values_list("title", flat=True))
        game_over_event = view["events"][-1]
        outcome = self._create_requester(self.reviewers[seat]).ask(
            partial(reviews.build_lessons_request, game_over_event, texts, known_titles, partitions, game.language),
            reviews.build_lessons_schema(partitions, game.language),
            partial(reviews.read_lessons, partitions),
        )
        with transaction.atomic():
            record_call(game, seat, self.reviewers[seat], Call.Purpose.LESSONS, outcome)
            is_first_result = _finish_task(game)
        # `propose_lesson` compares texts, so it runs outside the transaction.
        for partition, title, text in outcome.value if is_first_result and outcome.value else ():
            # The reviews could repeat a hidden speech, and the game may have been voided during the request.
            if Game.objects.get(pk=game.pk).hidden or not admit_game(game):
                break
            with suppress(ServiceError):  # The partition's queue is full.
                propose_lesson(game.league, partition, text, source=Lesson.Source.MODEL, title=title, game=game)

    @releasing_connection()
    def _create_requester(self, model: LanguageModel) -> Requester:
        """Also renew the lease for the longest time that a request and its retry can take."""
        max_timeout_seconds = max(reviewer.endpoint.seconds for reviewer in self.reviewers.values())
        seconds = 2 * (QUEUE_TIMEOUT_FACTOR + 1) * max_timeout_seconds + LEASE_MARGIN_SECONDS
        PostGameReviewTask.objects.filter(pk=self.game.pk).update(leased_until=time.time() + seconds)
        return Requester(get_client(model.endpoint), self.game.language, Budget(model.name, self.game))


@transaction.atomic
def _finish_task(game: Game) -> bool:
    """Delete the task and log its fallbacks, which are no longer secret. Return False if it was already deleted."""
    Transcript.objects.filter(game=game).delete()
    if not PostGameReviewTask.objects.filter(pk=game.pk).delete()[0]:
        return False
    failures = Counter(Call.objects.filter(game=game).exclude(fallback="").values_list("model", "fallback"))
    truncated_calls = Call.objects.filter(game=game, problem=FailureCause.PROMPT_TRUNCATED)
    for model in set(truncated_calls.values_list("model", flat=True)):
        logger.warning("In %s, llm:%s truncated prompts: its context is smaller than configured", game, model)
    for (model, cause), count in failures.items():
        logger.warning("In %s, llm:%s gave no usable answer %d times: %s", game, model, count, cause)
    return True
