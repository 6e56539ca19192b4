"""Periodic jobs for post-game reviews and for deleting expired rows."""

from league.periodic_jobs import periodic_job
from werewolf.llm.post_game_reviews import delete_orphaned_transcripts, process_next_review_task
from werewolf.llm.usage import delete_old_budget_counters


@periodic_job(every_seconds=1, threads=2)
def run_post_game_reviews() -> bool:
    return process_next_review_task()


@periodic_job(every_seconds=3600)
def delete_expired_model_data() -> None:
    delete_orphaned_transcripts()
    delete_old_budget_counters()
