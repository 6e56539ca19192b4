"""Periodic jobs that review games, evaluate generations, run training and prune old generations."""

import os
from contextlib import suppress

from league.periodic_jobs import periodic_job
from league.tables.models import Game
from werewolf.knowledge.models import KnowledgeBase
from werewolf.knowledge.services.evaluation import run_evaluation_step
from werewolf.knowledge.services.generations import RETAINED_RECENT_GENERATIONS, prune_generations
from werewolf.knowledge.services.queues import get_next_background_training
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.knowledge.services.training import LeaseLostError, run_training


@periodic_job(every_seconds=1)
def review_games() -> bool:
    return process_due_reviews()


@periodic_job(every_seconds=2)
def evaluate_generations() -> bool:
    """While any game is running, wait the full interval between steps, which uses about a tenth of a core."""
    return (
        run_evaluation_step(KnowledgeBase.objects.all())
        and not Game.objects.filter(status=Game.Status.RUNNING).exists()
    )


@periodic_job(every_seconds=2)
def run_background_training() -> bool:
    training = get_next_background_training()
    if training:
        with suppress(LeaseLostError):
            run_training(training, workers=os.cpu_count() or 1)
    return training is not None


@periodic_job(every_seconds=300)
def prune_old_generations() -> None:
    for base in KnowledgeBase.objects.filter(generation__gt=RETAINED_RECENT_GENERATIONS):
        prune_generations(base)
