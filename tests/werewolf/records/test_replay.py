"""Records replayedst the rules: exported games, human games, and falsified copies of both."""

from random import Random

import pytest

from league.json_codec import decode_json, encode_json
from tests.shared_data import SHARED_DATA_DIRECTORY, needs_shared_data
from tests.werewolf.rules.tables import (
    BOARDS,
    EVERY_ROLE_BOARD,
    HUNTER,
    SEER,
    WITCH,
    ScriptedGame,
    create_random_game,
    play_randomly,
)
from werewolf.records import RecordError, check_file, read_records, replay, to_record

HUMAN_GAMES = SHARED_DATA_DIRECTORY / "human-games" / "games.jsonl"
OTHER_BOARD_GAMES = HUMAN_GAMES.with_name("games-other-boards.jsonl")


def normalize_events(game):
    """A record keeps neither the planned speaking order nor the interleaving of concurrent night turns."""
    events = [entry for entry in game.events if entry[1]["kind"] != "order"]
    return sorted(events, key=lambda entry: {"check": 1, "protect": 2}.get(entry[1]["kind"], 0))


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.id)
def test_exported_game_replays_to_the_same_events_and_deaths(board):
    for seed in range(75):
        game = play_randomly(create_random_game(board, seed), seed)
        record = decode_json(encode_json(to_record(game, str(seed), "en")))
        replayed = replay(record)
        assert (normalize_events(replayed), replayed.fates) == (normalize_events(game), game.fates), seed


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.id)
def test_record_replays_without_speeches_and_picks(board):
    for seed in range(40):
        game = play_randomly(create_random_game(board, seed), seed)
        record = to_record(game, str(seed), "en")
        for phase in record["phases"]:
            phase["events"] = [entry for entry in phase["events"] if entry["type"] not in ("speech", "pick")]
        assert replay(record).fates == game.fates, seed


@needs_shared_data
def test_all_human_games_replay_to_their_outcomes():
    assert [*check_file(HUMAN_GAMES), *check_file(OTHER_BOARD_GAMES)] == [None] * 228


def generate_falsified_copies(record):
    """Yield copies of `record`, each with one outcome changed."""
    valid_json = encode_json(record)
    yield record | {"winner": "village" if record["winner"] == "wolves" else "wolves"}
    yield record | {"phases": record["phases"][:-1]}
    for index, phase in enumerate(record["phases"]):
        copy = decode_json(valid_json)
        if phase["phase"] == "day":
            copy["phases"][index]["exiled"] = (phase["exiled"] or 0) % len(record["roles"]) + 1
            yield copy
        elif phase["deaths"] is not None:
            copy["phases"][index]["deaths"] = phase["deaths"][1:] if phase["deaths"] else [1]
            yield copy
    copy = decode_json(valid_json)
    if checks := [entry for entry in copy["phases"][0]["events"] if entry.get("is_wolf") is not None]:
        checks[0]["is_wolf"] = not checks[0]["is_wolf"]
        yield copy


@needs_shared_data
def test_falsified_copies_of_human_games_are_rejected():
    copy_count = 0
    for record in (*read_records(HUMAN_GAMES), *read_records(OTHER_BOARD_GAMES)):
        for copy in generate_falsified_copies(record):
            copy_count += 1
            with pytest.raises(RecordError):
                replay(copy)
    assert copy_count > 228 * 5


@needs_shared_data
def test_replayed_human_game_keeps_its_raw_speeches():
    record = list(read_records(HUMAN_GAMES))[-1]
    recorded = [
        (entry["seat"], entry["text"]) for phase in record["phases"] for entry in phase["events"] if "text" in entry
    ]
    replayed = [event for _, event in replay(record).events if event["kind"] == "speech"]
    assert [(event["seat"], event["text"]) for event in replayed] == recorded
    assert not any("claims" in event for event in replayed)


@pytest.fixture
def record():
    """Phases 0 to 4: a save and an election; a tie and an exile; a shot and a badge passed; an exile; the poison."""
    game = ScriptedGame(sheriff=True)
    game.play_night(kill=7, save=True, check=1)
    game.declare_candidates(1, HUNTER)
    game.skip_to("day-sheriff-vote")
    game.cast_ballots({7: HUNTER})
    game.skip_to("day-vote")
    game.cast_ballots({1: SEER, SEER: 1})
    game.cast_ballots({SEER: 1})
    game.play_night(kill=HUNTER, check=2)
    game.play_move(HUNTER, "hunter", 2)
    game.play_move(HUNTER, "pass_sheriff", SEER)
    game.vote_out(9)
    game.play_night(kill=8, poison=3)
    record = decode_json(encode_json(to_record(game, "sample", "en")))
    for phase in record["phases"]:
        phase["events"] = [entry for entry in phase["events"] if entry["type"] != "pick"]
    assert replay(record).winner == "village"
    return record


def find_entry(record, phase, kind, index=0):
    return [entry for entry in record["phases"][phase]["events"] if entry["type"] == kind][index]


def change_entry(phase, kind, index=0, /, **fields):
    return lambda record: find_entry(record, phase, kind, index).update(fields)


def add_entry(phase, **fields):
    return lambda record: record["phases"][phase]["events"].append(fields)


def remove_entry(phase, kind, index=0):
    return lambda record: record["phases"][phase]["events"].remove(find_entry(record, phase, kind, index))


def change_phase(phase, /, **fields):
    return lambda record: record["phases"][phase].update(fields)


@pytest.mark.parametrize(
    ("falsify", "phase", "cause"),
    [
        (lambda record: record["roles"].update({"9": "wolf"}), "setup", "3 wolf"),
        (lambda record: record["rules"].update(guard=True), "setup", "guard"),
        (lambda record: record.pop("winner"), "setup", "winner: Field required"),
        (lambda record: record["rules"].update(sheriff=False), "day 1", "no sheriff"),
        (change_entry(0, "check", is_wolf=False), "night 1", "its role is wolf"),
        (change_entry(0, "check", target=SEER), "night 1", "another seat"),
        (change_entry(0, "save", target=8), "night 1", "not the wolves' victim"),
        (change_entry(0, "kill", target="7"), "night 1", "valid integer"),
        (change_entry(0, "kill", type="guard"), "night 1", "guard"),
        (add_entry(0, type="poison", target=1), "night 1", "both"),
        (add_entry(0, type="protect", target=1), "night 1", "no guard"),
        (change_entry(0, "kill", target=12), "night 1", "no seat 12"),
        (add_entry(0, type="kill", target=8), "night 1", "more than one kill"),
        (add_entry(0, type="pick", round=2, seat=1, target=8), "night 1", "not the wolves' victim"),
        (change_phase(0, deaths=[7]), "night 1", "deaths are nobody"),
        (change_phase(0, deaths=None), "night 1", "goes on"),
        (change_entry(1, "withdrawn", seats=[9]), "day 1", "without having stood"),
        (change_entry(1, "sheriff_ballot", votes={"1": 1}), "day 1", "has no vote"),
        (change_entry(1, "sheriff", seat=1), "day 1", "seat 6 is elected"),
        (change_entry(1, "direction", seat=2), "day 1", "direction by seat 2"),
        (change_entry(1, "speech", claims=[{"kind": "hunch"}]), "day 1", "claim"),
        (change_entry(1, "ballot", 1, votes={"4": 9}), "day 1", "no candidate"),
        (remove_entry(1, "ballot", 1), "day 1", "round 2"),
        (change_phase(1, exiled=SEER), "day 1", "ballots exile seat 1"),
        (add_entry(1, type="shoot", seat=1, target=SEER), "day 1", "no role that shoots"),
        (add_entry(1, type="self_destruct", seat=2), "day 1", "no self-destruct"),
        (change_entry(2, "kill", target=1), "night 2", "seat 1 is dead"),
        (add_entry(2, type="save", target=HUNTER), "night 2", "antidote has been used"),
        (add_entry(2, type="poison", target=WITCH), "night 2", "another seat"),
        (change_phase(2, n=3), "night 2", "night 3"),
        (add_entry(2, type="poison", target=HUNTER), "day 2", "hunter cannot shoot after a death by poison"),
        (change_entry(3, "badge", target=2), "day 2", "seat 2 is dead"),
        (change_entry(3, "ballot", votes={"1": 9}), "day 2", "is dead"),
        (change_entry(3, "ballot", votes={"3": 1}), "day 2", "for seat 1, which is dead"),
        (add_entry(3, type="ballot", round=2, votes={}), "day 2", "illegal ballot of round 2"),
        (lambda record: record["phases"].pop(), "day 2", "neither side has won"),
        (lambda record: record.update(winner="wolves"), "night 3", "the village won"),
        (lambda record: record["phases"].append({"phase": "day", "n": 3, "events": []}), "day 3", "game is over"),
    ],
)
def test_falsified_record_raises_with_its_game_phase_and_cause(record, falsify, phase, cause):
    falsify(record)
    with pytest.raises(RecordError) as error:
        replay(record)
    assert (error.value.game, error.value.phase) == ("sample", phase)
    assert cause in error.value.cause


@pytest.fixture
def twelve_seat_record():
    """Phases 0 to 5: a protection; the idiot's reveal; a kill; a won duel; a kill; a self-destruct and a shot."""
    game = ScriptedGame(EVERY_ROLE_BOARD)
    game.play_night(kill=10, protect=10)
    game.vote_out(8)
    game.play_night(kill=11, protect=4)
    game.skip_to("day-speech")
    game.play_move(9, "duel", 2)
    game.play_night(kill=12)
    game.skip_to("day-speech")
    game.play_move(3, "self_destruct", 6)
    game.play_move(6, "hunter", 1)
    game.skip_to("gameover")
    record = decode_json(encode_json(to_record(game, "sample", "en", {3: "Ada"})))
    assert (replay(record).winner, record["players"]) == ("village", {"3": "Ada"})
    return record


@pytest.mark.parametrize(
    ("falsify", "phase", "cause"),
    [
        (lambda record: record.pop("board"), "setup", "3 wolf"),
        (lambda record: record.update(board="guard-13"), "setup", "guard-13"),
        (lambda record: record.update(players={"13": "Ada"}), "setup", "`players`"),
        (lambda record: record.update(players={"3": 3}), "setup", "valid string"),
        (change_entry(0, "protect", target=None), "night 1", "deaths are seat 10"),
        (add_entry(0, type="protect", target=4), "night 1", "more than one protect"),
        (change_entry(1, "idiot_revealed", seat=7), "day 1", "seat 8 is revealed"),
        (change_phase(1, exiled=7), "day 1", "ballots exile nobody"),
        (change_entry(2, "protect", target=10), "night 2", "the night before"),
        (change_entry(3, "duel", is_wolf=False), "day 2", "its role is wolf_king"),
        (change_entry(3, "duel", seat=4), "day 2", "only the living knight"),
        (add_entry(3, type="shoot", seat=2, target=4), "day 2", "death by duel"),
        (change_entry(5, "self_destruct", target=None), "day 3", "white wolf king"),
        (change_entry(5, "self_destruct", seat=1), "day 3", "white wolf king"),
    ],
)
def test_falsified_twelve_seat_record_raises_with_its_phase_and_cause(twelve_seat_record, falsify, phase, cause):
    falsify(twelve_seat_record)
    with pytest.raises(RecordError) as error:
        replay(twelve_seat_record)
    assert error.value.phase == phase
    assert cause in error.value.cause


def test_entries_without_an_effect_and_an_idiot_recorded_as_exiled_are_accepted(twelve_seat_record):
    remove_entry(1, "idiot_revealed")(twelve_seat_record)
    change_phase(1, exiled=8)(twelve_seat_record)
    add_entry(0, type="check", target=None, is_wolf=None)(twelve_seat_record)
    add_entry(0, type="poison", target=None)(twelve_seat_record)
    assert replay(twelve_seat_record).winner == "village"


def test_oversized_or_misplaced_speech_does_not_fail_the_record(record):
    change_entry(1, "speech", text="\0" + "长" * 5000)(record)
    add_entry(1, type="speech", seat=0, kind="aside", text=None)(record)
    assert replay(record).winner == "village"


def iterate_fields(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from iterate_fields(value[key])


def test_randomly_corrupted_record_replays_or_raises_record_error():
    invalid_values = [
        None,
        True,
        0,
        1,
        2,
        5,
        9,
        10,
        -1,
        1.5,
        "",
        "7",
        "day",
        "shoot",
        "badge",
        "pick",
        "sheriff",
        [],
        [3],
        {},
    ]
    error_count = 0
    for seed, board in enumerate(BOARDS * 5):
        rng, valid_json = (
            Random(seed),
            encode_json(to_record(play_randomly(create_random_game(board, seed), seed), "corrupted", "en")),
        )
        for _ in range(20):
            record = decode_json(valid_json)
            container, key = rng.choice(list(iterate_fields(record)))
            if rng.random() < 0.3:
                del container[key]
            else:
                container[key] = rng.choice(invalid_values)
            try:
                assert replay(record).over
            except RecordError:
                error_count += 1
    assert error_count > 400
