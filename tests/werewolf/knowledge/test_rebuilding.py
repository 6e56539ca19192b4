"""A league whose generations were stored by release 0.1.0."""

import pytest

from league.errors import Conflict
from league.tables.models import Game
from tests.tables import create_finished_game
from tests.werewolf.knowledge.test_reviews import learn_from_games
from tests.werewolf.players.test_learning import LEGACY_GENERATION
from werewolf.knowledge.compressed_json import compress_json, decompress_json
from werewolf.knowledge.models import Generation, KnowledgeBase, Measurement, Review
from werewolf.knowledge.reports import build_review_report
from werewolf.knowledge.services import generations
from werewolf.knowledge.services.evaluation import run_evaluation_step
from werewolf.knowledge.services.players import load_generation_parameters, load_parameters_by_name
from werewolf.knowledge.services.reviews import process_due_reviews

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def legacy_games():
    """Return a rated and an unrated game, both reviewed, in a league as the migration leaves it."""
    games = [create_finished_game(seed=seed) for seed in (1, 2)]
    process_due_reviews()
    Game.objects.filter(pk=games[1].pk).update(rated=False)
    Generation.objects.update(packed=compress_json(LEGACY_GENERATION))
    Measurement.objects.create(
        generation=Generation.objects.get(number=0), village="11", wolves="01", deals=2, target_deals=2, judged=True
    )
    KnowledgeBase.objects.update(baseline=None, retired=["votes.believed_seer.orator"])
    load_generation_parameters.cache_clear()
    return games


def test_current_generation_is_rebuilt_from_shipped_and_rated_games(legacy_games, client, admin_client):
    assert run_evaluation_step(KnowledgeBase.objects.all())
    base = KnowledgeBase.objects.get()
    assert (base.generation, base.baseline, base.trusted, base.games, base.retired) == (2, 2, 2, 1, [])
    assert load_parameters_by_name("open") == learn_from_games(legacy_games[0])
    assert "Generations from an earlier release" in client.get("/leagues/open/evolution/").text
    legacy_page = admin_client.get(f"/admin/knowledge/generation/{base.generations.get(number=1).pk}/change/")
    assert "(long speakers)" in legacy_page.text
    assert build_review_report(legacy_games[1])["taught_generation"] == 1
    with pytest.raises(Conflict, match="earlier release"):
        generations.roll_back_to_generation(base.pk, 1)


def test_game_started_with_a_legacy_generation_finishes_and_is_learned_after_the_rebuild(legacy_games):
    game = create_finished_game(seed=3)
    process_due_reviews()
    assert game.options["generation"] == 1
    assert load_parameters_by_name("open@3") == learn_from_games(legacy_games[0], game)


@pytest.mark.parametrize("target", [99, {"seat": [1]}])
def test_stored_review_with_an_invalid_self_destruct_target_opens(legacy_games, target):
    game = legacy_games[0]
    stored = decompress_json(game.review.packed)
    decision = next(each for each in stored["decisions"] if each["phase"] == "night-wolves")
    decision["move"] = {"action": "self_destruct", "target": target}
    Review.objects.filter(game=game).update(packed=compress_json(stored))
    assert build_review_report(game)["seats"][decision["seat"] - 1]["decisions"][0]["did"] == "Self-destruct."
