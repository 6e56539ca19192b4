"""Lessons that reviews write without a model: their counts, wording, parameters and export."""

import json
import re
from collections import Counter
from random import Random

import pytest
from django.urls import reverse

from league.errors import Conflict
from league.leagues.models import League
from league.leagues.services import create_league
from league.tables.selectors import read_stored_events
from tests.tables import create_finished_game, open_table
from tests.werewolf.knowledge.commands import run_command
from werewolf.knowledge.models import Lesson, Review
from werewolf.knowledge.partitions import CAPS
from werewolf.knowledge.review_lessons import find_lesson, list_review_lessons
from werewolf.knowledge.services import lessons
from werewolf.knowledge.services.lesson_retrieval import retrieve_lessons
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.knowledge.services.review_lessons import reset_knowledge_base
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.knowledge.topics import LANGUAGES, load_topics
from werewolf.players.builtin import ModelParameters
from werewolf.players.features.catalogue import FEATURES
from werewolf.players.policy.tactics import TACTICS
from werewolf.players.training import FinishedGame
from werewolf.players.training.findings import count_findings, count_simulated_findings, list_findings
from werewolf.players.training.simulation import PolicySeat, Table, play_table
from werewolf.rules import DEFAULT_BOARD, list_boards

needs_commits = pytest.mark.django_db(transaction=True)


def make_counts(hits, cases, other_hits=0, other_cases=0):
    return {"hits": [hits, other_hits], "cases": [cases, other_cases]}


def play_seeded_game(parameters, seed, board=DEFAULT_BOARD):
    return play_table(Table.draw(Random(seed), board), dict.fromkeys(board.seats, PolicySeat(parameters)))


def test_topics_have_distinct_known_parameters_and_both_languages():
    topics = load_topics().values()
    keys = [key for topic in topics for key in topic.parameters]
    assert len(keys) == len(set(keys))
    assert set(keys) <= {*FEATURES, *TACTICS}
    assert all(FEATURES.keys() & topic.parameters for topic in topics)
    for topic in topics:
        for counts in (make_counts(18, 20, 2, 20), make_counts(9, 20, 9, 20), make_counts(1, 20, 18, 20)):
            english, chinese = (topic.format_text(counts, language) for language in LANGUAGES)
            assert sorted(re.findall(r"\d+", english)) == sorted(re.findall(r"\d+", chinese)) != []
            assert (english.count("."), chinese.count("。"), re.search("[a-z]", chinese)) == (2, 2, None)


@pytest.mark.parametrize(
    ("key", "counts", "expected_text"),
    [
        ("second_seer", make_counts(14, 19), "claimed second. The second seer claimant was a wolf in 14 of 19 games."),
        ("second_seer", make_counts(9, 19), "not by who claimed first."),
        ("second_seer", make_counts(3, 19), "Do not trust a seer for claiming first"),
        (
            "second_seer",
            make_counts(0, 1),
            "who claimed first. An early sign: the second seer claimant was a wolf in 0 of 1 game.",
        ),
        ("false_seer", make_counts(11, 20, 10, 20), "neither way has proved better"),
        ("false_seer", make_counts(4, 20, 14, 20), "does better lying low"),
    ],
)
def test_advice_follows_the_counts(key, counts, expected_text):
    assert expected_text in load_topics()[key].format_text(counts, "en")


def test_findings_of_a_written_out_game():
    def speech(seat, *claims):
        return {"kind": "speech", "seat": seat, "text": "", "claims": list(claims)}

    seer_claim, roles = {"kind": "role", "role": "seer"}, dict(zip("123456789", DEFAULT_BOARD.deck, strict=True))
    first_day = [
        {"kind": "wolf_target", "target": 7},
        {"kind": "check", "target": 1, "wolf": True},
        {"kind": "potion", "action": "witch_save", "target": 7},
        {"kind": "dawn", "dead": []},
        speech(4, seer_claim, {"kind": "check", "target": 1, "wolf": True}),
        speech(2, seer_claim, {"kind": "check", "target": 8, "wolf": False}),
        {
            "kind": "ballots",
            "poll": "exile",
            "round": 1,
            "votes": dict(zip("123456789", [4, 4, 1, 1, 1, 1, 1, 9, 0], strict=True)),
        },
        {"kind": "exile", "seat": 1},
    ]
    second_day = [
        {"kind": "wolf_target", "target": 4},
        {"kind": "potion", "action": "witch_poison", "target": 6},
        {"kind": "dawn", "dead": [4, 6]},
        {"kind": "game_over", "winner": "wolves", "roles": roles},
    ]
    events = [{**event, "day": day} for day, each in enumerate((first_day, second_day), 1) for event in each]
    findings = list_findings(FinishedGame(events, {"sheriff": False}))
    assert Counter(map(tuple, findings)) == Counter(
        [
            *(("seer_check", True, 1, 0), ("first_kill", True, 3, 0), ("witch_antidote", True, 3, 0)),
            *(("wolf_check", True, 4, 0), ("second_seer", True, 5, 0), ("false_seer", True, 5, 0)),
            *(("false_check", True, 5, 1), ("pack_bloc", False, 6, 0), ("lone_ballot", False, 6, 0)),
            *(("packmate_ballot", False, 6, 0), ("packmate_ballot", False, 6, 0), ("packmate_ballot", True, 6, 0)),
            *(("villager_ballot", True, 6, 0), ("villager_ballot", False, 6, 0), ("seer_contest", False, 7, 0)),
            *(("villager_company", True, 6, 0), ("villager_company", False, 6, 1), ("witch_poison", False, 9, 0)),
            *(("seer_night", True, 10, 0), ("seer_kill", True, 10, 0)),
            *(("hunter_exile", False, 10, 0), ("witch_exile", False, 11, 0)),
        ]
    )


@pytest.mark.parametrize("board", list_boards(), ids=lambda board: board.id)
def test_every_role_has_a_finding_and_training_counts_the_same(board):
    outcome = play_seeded_game(ModelParameters.blank(), 1, board)
    findings = list_findings(FinishedGame.from_game(outcome.game))
    assert {load_topics()[finding.topic].partition for finding in findings} >= set(board.counts)
    assert count_findings(findings) == count_simulated_findings(outcome)


@pytest.mark.django_db
def test_sixty_training_games_write_lessons_that_change_play_and_survive_export(tmp_path):
    run_command("evolve", "club", "--games", 60, "--blank", "--workers", 1)
    league, trained, path = League.objects.get(slug="club"), load_parameters_by_name("club"), tmp_path / "k.json"
    run_command("knowledge", "export", "club", path)
    entries = json.loads(path.read_text("utf-8"))["entries"]
    assert len(entries) >= 10
    assert len({entry["partition"] for entry in entries}) == 7
    assert league.lessons.get(topic="hunter_exile").counts["cases"] == [60, 0]
    assert all(trained.reset_lessons(entry["parameters"]) != trained for entry in entries)

    lesson = league.lessons.get(topic="lone_seer")
    lessons.retire_lesson(lesson)
    retired = load_parameters_by_name("club")
    assert retired == trained.reset_lessons(lesson.parameter_keys)
    assert any(
        play_seeded_game(retired, seed).game.events != play_seeded_game(trained, seed).game.events for seed in range(20)
    )
    lessons.restore_lesson(lesson)
    assert (load_parameters_by_name("club"), lesson.in_play) == (trained, True)
    with pytest.raises(Conflict, match="cannot be edited"):
        lessons.edit_lesson(lesson, "", "Trust nobody.")

    create_league("other", language="zh")
    for slug, added in (("club", 0), ("other", len(entries)), ("other", 0)):
        expected = {"added": added, "merged": len(entries) - added, "waiting": 0}
        assert run_command("knowledge", "import", slug, path) == expected
    run_command("knowledge", "export", "other", path)
    copies = json.loads(path.read_text("utf-8"))["entries"]
    assert [entry["translations"] for entry in copies] == [entry["translations"] for entry in entries]

    edited = [{**entries[0], "text": "Edited by hand."}, {**entries[1], "evidence": "anything"}]
    path.write_text(json.dumps({"entries": edited}))
    run_command("knowledge", "import", "open", path)
    assert list(Lesson.objects.filter(league__slug="open").values_list("topic", flat=True)) == ["", ""]

    counted = list_review_lessons(league.pk, "en")
    assert find_lesson(counted, "witch", "witch_poison").topic == "witch_poison"
    assert find_lesson(counted, "witch", "vote", ["unknown", "votes.lone_seer"]).topic == "against_lone_seer"
    assert find_lesson(counted, "wolf", "speech", ["votes.lone_seer"]) is None
    reset_knowledge_base(league.pk, blank=True)
    assert not league.lessons.exists()


@needs_commits
def test_live_games_write_then_reinforce_lessons_with_replay_moments(client, alice):
    client.force_login(alice)
    first = create_finished_game(alice, human_seat=5)
    url = reverse("werewolf-learned", args=[first.pk])
    assert client.get(url).status_code == 202
    process_due_reviews()
    assert re.search(r'class="badge gold">(.*?)<', client.get(url).text)[1] == "Witch · New lesson"
    assert set(Lesson.objects.values_list("partition", flat=True)) >= {"wolf", "seer", "witch", "hunter", "villager"}

    lessons.retire_lesson(Lesson.objects.get(topic="first_kill"))
    running = open_table(alice, human_seat=4)
    prompt_lessons = retrieve_lessons(running, 4, "seer")
    assert Lesson.objects.get(topic="seer_check").text in [lesson["text"] for lesson in prompt_lessons]
    second, unrated = create_finished_game(seed=2), create_finished_game(seed=3, rated=False)
    process_due_reviews()
    assert retrieve_lessons(running, 4, "seer") == prompt_lessons
    assert [Review.objects.get(game=each).topics["seer_check"][1] for each in (first, second)] == [True, False]
    assert "only from rated games" in client.get(reverse("werewolf-learned", args=[unrated.pk])).text
    assert Lesson.objects.get(topic="first_kill").counts["cases"] == [1, 0]

    lesson, events = (
        Lesson.objects.get(topic="seer_check"),
        {str(each.pk): read_stored_events(each) for each in (second, first)},
    )
    checks = [event["wolf"] for each in events.values() for _audience, event in each if event["kind"] == "check"]
    assert f"with {sum(checks)} of {len(checks)} checks." in lesson.text
    assert [(game_id, events[game_id][index][1]["kind"]) for game_id, index in lesson.moments] == [
        (game_id, "check") for game_id in events
    ]


@pytest.mark.django_db
def test_review_lesson_waits_in_a_full_partition():
    league = create_league("club", is_blank=True)
    for number in range(CAPS["seer"]):
        lessons.propose_lesson(league, "seer", f"Check seat {number}.", source="operator")
    run_command("evolve", "club", "--games", 2, "--workers", 1)
    assert set(league.lessons.filter(partition="seer").values_list("source", "status")) == {
        ("operator", "trial"),
        ("review", "waiting"),
    }
