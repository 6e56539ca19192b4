import random
import re
from dataclasses import replace

import pytest

from werewolf.rules import list_boards, load_board
from werewolf.talk import (
    PERSONALITIES,
    Accusation,
    Acknowledgement,
    Ground,
    Intent,
    NightPlan,
    Objection,
    Occasion,
    Reason,
    Reply,
    Reversal,
    Speaker,
    Why,
    read_badge_plan,
    read_claims,
    read_night_plan,
    read_questions,
    suggest_answers,
    word_reason,
)

LANGUAGES = ("en", "zh")
TOPICS = ("role", "vote", "check", "opinion", "reason")
BOARDS = list(list_boards())
WEAK_REASONS = {Why.HUNCH, Why.SOUNDS_HONEST, Why.ELIMINATION}


def generate_question(rng, target, seats):
    topic = rng.choice(TOPICS)
    about = {"about": rng.choice([seat for seat in seats if seat != target])} if topic in ("opinion", "reason") else {}
    return {"target": target, "topic": topic} | about


def generate_reply(rng, asker, seats):
    topic = rng.choice(TOPICS)
    has_about = topic in ("opinion", "reason") or (topic == "vote" and rng.random() < 0.3)
    return Reply(asker, topic, rng.choice(seats) if has_about else 0, *(rng.random() < 0.25 for _ in range(3)))


def generate_reversal(rng, seats):
    cause = rng.choice([None, Reason(rng.choice(list(Why)), *rng.sample(seats, 2))])
    return Reversal(rng.choice(["vote", "sheriff"]), rng.choice(seats), cause, rng.choice([0, seats[0]]))


def generate_acknowledgement(rng, seat, others):
    verdict = rng.choice(["persuaded", "noted", "refuted"])
    why = Why.DID_NOT_VOTE if verdict == "refuted" else rng.choice([Why.VOTED_AGAINST, Why.BROKE_WORD])
    return Acknowledgement(others[0], Reason(why, *rng.sample([seat, *others], 2)), verdict)


def generate_intents(rng, seat, board):
    """Random intents for one seat's game. The role and night reports are fixed; the opinions change."""
    others = [other for other in board.seats if other != seat]
    role = rng.choice([*board.god_roles, "villager", "seer", None, None])
    rng.shuffle(others)
    reports = [{"kind": "role", "role": role}] if role else []
    if role == "seer":
        reports += [{"kind": "check", "target": others.pop(), "wolf": rng.random() < 0.5} for _ in range(2)]
    if role == "witch":
        reports += [{"kind": "saved", "target": rng.choice([seat, others.pop()])}]
        reports += [{"kind": "poisoned", "target": others.pop()}]
    if role == "guard":
        reports += [{"kind": "protected", "target": target} for target in rng.sample([seat, *others[:2]], 2)]
    for day in (1, 2, 3):
        opinions = [
            {"kind": rng.choice(["suspect", "trust"]), "target": target}
            for target in rng.sample(others, rng.randrange(4))
        ]
        vote = [{"kind": "vote", "target": rng.choice(others)}] * rng.randrange(2)
        yield Intent(
            claims=reports[: rng.randint(1, 3)] + opinions + vote,
            occasion=rng.choice([*Occasion, Occasion.DAY, Occasion.DAY]),
            day=day,
            reasons=[Reason(why, *rng.sample([seat, *others], 2)) for why in rng.sample(list(Why), 6)],
            accusations=[
                Accusation(by, rng.choice(["check", "suspect", "vote"])) for by in rng.sample(others, rng.randrange(3))
            ],
            badge_plan=rng.sample(others, rng.randrange(3)) if role == "seer" else (),
            badge_at_stake=rng.random() < 0.3,
            dawn=rng.sample(others, rng.randrange(3)),
            spoken_before=rng.randrange(3),
            yet_to_speak=rng.randrange(3),
            seers=rng.sample(others, 2),
            dead=rng.sample(others, 1),
            sure=rng.random() < 0.3,
            questions=[
                generate_question(rng, target, [seat, *others]) for target in rng.sample(others, rng.randrange(3))
            ],
            replies=[generate_reply(rng, asker, others) for asker in rng.sample(others, rng.randrange(3))],
            reversals=[generate_reversal(rng, others)] if rng.random() < 0.3 else (),
            queried_ballot=rng.choice([0, 0, seat, others[0]]),
            acknowledgement=generate_acknowledgement(rng, seat, others) if rng.random() < 0.3 else None,
        )


def generate_speeches(rng, intent):
    """Other seats' speeches that repeat the claims of `intent`, or state opinions that its questions ask about."""
    claim_lists = [(intent.seers[0], intent.claims)] * rng.randrange(3)
    claim_lists += [
        (question["target"], [{"kind": rng.choice(["suspect", "trust", "saved"]), "target": question["about"]}])
        for question in intent.questions
        if "about" in question
    ]
    return [{"seat": seat, "day": intent.day, "text": "", "claims": claims} for seat, claims in claim_lists]


def generate_plan(rng, pack, board):
    village = [seat for seat in board.seats if seat not in pack]
    target = rng.choice([0, pack[0], *village])
    claimant = rng.choice([None, 0, *pack])
    story_target = rng.choice([None, *village]) if claimant else None
    return NightPlan(
        target=target,
        target_role=rng.choice([None, "villager", *board.god_roles]) if target in village else None,
        claimant=claimant,
        story_target=story_target,
        story_wolf=not story_target or rng.random() < 0.5,
        sell_out=rng.choice([None, None, *pack]),
        push=rng.choice([None, *village]),
        sheriff=rng.choice([None, None, *pack]),
    )


@pytest.mark.parametrize("personality", PERSONALITIES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_speech_parses_back_to_its_intent(language, personality):
    for seed in range(60):
        rng = random.Random(f"{personality}{seed}")
        board = BOARDS[seed % len(BOARDS)]
        seat = rng.choice(board.seats)
        speaker = Speaker(seat, language, personality, seed, board=board)
        heard = []
        for intent in generate_intents(rng, seat, board):
            heard += generate_speeches(rng, intent)
            text = speaker.say(replace(intent, heard=heard))
            assert sorted(read_claims(text, seat, board=board), key=str) == sorted(intent.claims, key=str), text
            assert read_questions(text, seat, board=board) == list(intent.questions), text
            if intent.occasion != Occasion.LAST_WORDS:
                assert read_badge_plan(text, board=board) == list(intent.badge_plan), text
            assert text
            assert not re.search(r"[\[\]{}|]|(?<!1)0", text), text


@pytest.mark.parametrize("personality", PERSONALITIES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_night_talk_parses_back_to_its_plan(language, personality):
    for seed in range(48):
        rng = random.Random(f"{personality}{seed}")
        board = BOARDS[seed % len(BOARDS)]
        pack = rng.sample(board.seats, board.wolf_count)
        plan = generate_plan(rng, pack, board)
        objection = Objection(pack[1], rng.choice(list(Ground))) if seed % 5 < 2 else None
        text = Speaker(pack[0], language, personality, seed, board=board).whisper(plan, objection=objection)
        assert read_night_plan(text, pack[0], pack, board=board) == plan, text
        assent = Speaker(pack[0], language, personality, seed, board=board).whisper(plan, agreeing_with=pack[1])
        assert read_night_plan(assent, pack[0], pack, board=board).target == plan.target, assent


SAMPLE_INTENT = Intent(
    claims=[{"kind": "trust", "target": 2}, {"kind": "suspect", "target": 5}, {"kind": "vote", "target": 5}],
    reasons=[Reason(Why.ACCUSED_THEN_JOINED, 5, 3)],
    seers=[2],
    spoken_before=3,
)


@pytest.mark.parametrize("language", LANGUAGES)
def test_wording_varies_by_personality_and_seed(language):
    speeches = [Speaker(1, language, name, seed).say(SAMPLE_INTENT) for name in PERSONALITIES for seed in range(10)]
    assert len(set(speeches)) >= 0.9 * len(speeches)
    assert all("3" in speech for speech in speeches), "the reason is always given"


def test_same_seed_gives_same_text():
    assert Speaker(1, "en", "wary", 7).say(SAMPLE_INTENT) == Speaker(1, "en", "wary", 7).say(SAMPLE_INTENT)


def test_reversed_opinion_is_acknowledged():
    speaker = Speaker(1, "en", "terse", 0)
    speaker.say(Intent(claims=[{"kind": "trust", "target": 5}]))
    assert "Changed my mind" in speaker.say(SAMPLE_INTENT)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_has_neutral_and_spoken_wording(language):
    assert len({word_reason(Reason(why, 5, 3), language) for why in Why}) == len(Why)
    for why in Why:
        assert "5" in word_reason(Reason(why, 5, 3), language)
    for why in set(Why) - WEAK_REASONS:
        assert "5" in Speaker(1, language, "earnest", 0).say(Intent(reasons=[Reason(why, 5, 3)]))


@pytest.mark.parametrize("language", LANGUAGES)
def test_phrases_of_earlier_speeches_are_avoided(language):
    intent = Intent(claims=[{"kind": "vote", "target": 5}], spoken_before=3)
    for seed in range(20):
        first_choice = Speaker(1, language, "earnest", seed).say(intent)
        heard = [{"seat": 2, "day": 1, "text": first_choice, "claims": []}]
        assert Speaker(1, language, "earnest", seed).say(replace(intent, heard=heard)) != first_choice


def test_check_signalled_only_by_badge_is_not_quoted_as_spoken():
    def render_reason(seer_claims):
        heard = [{"seat": 3, "day": 1, "text": "", "claims": [{"kind": "role", "role": "seer"}, *seer_claims]}]
        intent = Intent(reasons=[Reason(Why.CHECKED_WOLF, 5, 3)], dead=[3], heard=heard, day=2)
        return Speaker(1, "en", "terse", 0).say(intent)

    assert "badge" in render_reason([])
    assert "badge" not in render_reason([{"kind": "check", "target": 5, "wolf": True}])


@pytest.mark.parametrize(("language", "word"), [("en", "antidote"), ("zh", "解药")])
def test_antidote_is_mentioned_only_on_board_with_witch(language, word):
    def render_all(board):
        speakers = [Speaker(1, language, "joking", seed, board=load_board(board)) for seed in range(20)]
        return "".join(speaker.say(Intent(dawn=[])) + speaker.whisper(NightPlan(target=1)) for speaker in speakers)

    assert word in render_all("witch-7")
    assert word not in render_all("guard-7")


@pytest.mark.parametrize("personality", PERSONALITIES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_reply_names_the_asker_with_or_without_content(language, personality):
    claims = [
        {"kind": "role", "role": "seer"},
        {"kind": "check", "target": 2, "wolf": False},
        *SAMPLE_INTENT.claims[1:],
    ]
    for topic in TOPICS:
        for declined in (False, True):
            reply = Reply(7, topic, 5 if topic in ("opinion", "reason") else 0, declined)
            for intent in (Intent(), Intent(claims=claims, reasons=SAMPLE_INTENT.reasons)):
                text = Speaker(1, language, personality, 0).say(replace(intent, replies=[reply]))
                assert text.count("7") == 1, text


def test_askers_of_the_same_question_share_one_reply():
    intent = Intent(claims=[{"kind": "role", "role": "hunter"}], replies=[Reply(7, "role"), Reply(3, "role")])
    assert Speaker(1, "en", "terse", 0).say(intent) == "3 and 7 asked. I'm the hunter."


def test_reason_is_repeated_when_asked_for():
    speaker = Speaker(1, "en", "terse", 0)
    intent = Intent(claims=[{"kind": "suspect", "target": 5}], reasons=[Reason(Why.VOTED_AGAINST, 5, 3)])
    speaker.say(intent)
    assert "3" not in speaker.say(intent)
    assert "3" in speaker.say(replace(intent, replies=[Reply(7, "reason", 5)]))


@pytest.mark.parametrize("language", LANGUAGES)
def test_reversal_names_previous_target_cause_and_persuader(language):
    reversal = Reversal("vote", 2, Reason(Why.CHECKED_WOLF, 5, 3), persuaded_by=8)
    text = Speaker(1, language, "earnest", 0).say(Intent(reversals=[reversal]))
    assert set(re.findall(r"\d", text)) == {"2", "3", "5", "8"}


def test_reason_question_uses_only_a_stated_stance():
    def ask(claims):
        heard = [{"seat": 4, "day": 1, "text": "", "claims": claims}]
        intent = Intent(questions=[{"target": 4, "topic": "reason", "about": 6}], heard=heard)
        return Speaker(1, "en", "terse", 0).say(intent)

    assert ask([{"kind": "trust", "target": 6}]) == "4, why trust 6?"
    assert ask([{"kind": "vote", "target": 6}]) == "4, why suspect 6?"
    assert ask([]) == "4, what's your reasoning on 6?"


@pytest.mark.parametrize("board", ["guard-7", "idiot-12", "white-wolf-king-12"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_suggested_answers_parse_back_to_their_claims(language, board):
    for topic in TOPICS:
        question = {"target": 1, "topic": topic} | ({"about": 5} if topic in ("opinion", "reason") else {})
        suggestions = suggest_answers(question, 4, language, board=board)
        assert len({suggestion.text for suggestion in suggestions}) == len(suggestions) >= 3
        for suggestion in suggestions:
            assert read_claims(suggestion.text, 1, board=board) == suggestion.claims, suggestion.text
            assert read_questions(suggestion.text, 1, board=board) == []


def test_suggested_votes_are_limited_to_other_living_seats():
    suggestions = suggest_answers({"target": 1, "topic": "vote"}, 4, "en", alive=[1, 4, 6])
    assert [claim["target"] for suggestion in suggestions for claim in suggestion.claims] == [4, 6]
