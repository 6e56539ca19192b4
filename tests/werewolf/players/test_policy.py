"""The built-in player in whole games, and its answers to what a person says."""

from random import Random

import pytest

from tests.werewolf.players.scenarios import (
    collect_targets,
    create_game,
    make_dawn,
    make_speech,
    make_view,
    play_builtin_game,
)
from tests.werewolf.rules.tables import BOARDS
from werewolf.players import make_player
from werewolf.players.runner import play
from werewolf.rules import DEFAULT_BOARD, Viewer, load_board
from werewolf.rules.options import OPTION_VALUES

CUSTOM_BOARDS = [
    load_board({"roles": roles})
    for roles in (
        {"wolf": 1, "idiot": 1, "villager": 4},
        {"wolf_king": 1, "white_wolf_king": 1, "witch": 1, "knight": 1, "villager": 3},
    )
]


class StatelessPlayer:
    """Builds a new player for every turn, and gives it the seat's whole history."""

    def __init__(self, seed):
        self.rng, self.events = Random(seed), []

    def act(self, view):
        self.events += view["events"]
        return make_player("builtin", self.rng.getrandbits(32)).act(view | {"events": self.events})


@pytest.fixture(scope="module")
def games():
    return [play_builtin_game(seed, ("classic", "club")[seed % 2], ("en", "zh")[seed % 3 > 0]) for seed in range(24)]


def group_claims_by_seat(game):
    claims = {seat: [] for seat in game.roles}
    for _, event in game.events:
        if event["kind"] == "speech":
            claims[event["seat"]] += [claim | {"day": event["day"]} for claim in event["claims"]]
    return claims


def assert_claims_are_consistent(game):
    for claims in group_claims_by_seat(game).values():
        checks = {}
        for claim in claims:
            if claim["kind"] == "check":
                assert checks.setdefault(claim["target"], claim["wolf"]) == claim["wolf"]
                assert len(checks) <= claim["day"]
        assert len({claim["role"] for claim in claims if claim["kind"] == "role"} - {"villager"}) <= 1


@pytest.mark.parametrize("board", [*BOARDS, *CUSTOM_BOARDS], ids=lambda board: board.id)
def test_moves_are_legal_under_random_options_after_taking_over_a_seat(board):
    for index in range(4):
        rng = Random(f"{board.deck} {index}")
        rules = {name: rng.choice(values) for name, values in OPTION_VALUES.items()}
        game = create_game(rng.getrandbits(32), rules, board, windowed=index % 2 == 1)
        for _ in range(rng.randrange(40)):
            if game.turns:
                seat = next(iter(game.turns))
                game.move(seat, make_player("random", rng.getrandbits(32)).act(Viewer(game, seat).view()))
        names = {seat: rng.choice(("builtin", "blank", "textbook")) for seat in board.seats}
        assert play(game, {seat: make_player(name, index + seat) for seat, name in names.items()}, "zh") == []


def test_player_rebuilt_at_every_turn_keeps_its_claims():
    for seed in range(4):
        game = create_game(seed)
        assert play(game, {seat: StatelessPlayer(seed * 10 + seat) for seat in game.roles}) == []
        assert_claims_are_consistent(game)


def test_village_claims_are_true_and_one_wolf_at_most_claims_seer(games):
    false_seer_counts = []
    for game in games:
        assert_claims_are_consistent(game)
        claims_by_seat = group_claims_by_seat(game)
        for seat in game.roles.keys() - game.pack:
            for claim in claims_by_seat[seat]:
                assert claim.get("role", game.roles[seat]) == game.roles[seat]
                assert claim["kind"] != "check" or claim["wolf"] == (claim["target"] in game.pack)
        false_seer_counts.append(
            sum(any(claim.get("role") == "seer" for claim in claims_by_seat[seat]) for seat in game.pack)
        )
    assert max(false_seer_counts) == 1
    assert sum(false_seer_counts) >= len(games) / 2


def test_announced_votes_name_living_seats_and_are_mostly_cast(games):
    were_cast = []
    for game in games:
        calls, dead = {}, set()
        for _, event in game.events:
            dead.update(event.get("dead", []), [event["seat"]] if event["kind"] == "exile" else [])
            for claim in event.get("claims", []):
                if claim["kind"] == "vote":
                    assert claim["target"] not in dead
                    assert str(claim["target"]) in event["text"]
                    calls[event["day"], str(event["seat"])] = claim["target"]
            if event["kind"] == "ballots" and (event["poll"], event["round"]) == ("exile", 1):
                votes = {(event["day"], seat): vote for seat, vote in event["votes"].items()}
                were_cast += [calls[key] == vote for key, vote in votes.items() if key in calls]
    assert sum(were_cast) / len(were_cast) > 0.85


def test_witch_uses_the_antidote_in_most_games(games):
    save_count = sum(any(event.get("action") == "witch_save" for _, event in game.events) for game in games)
    assert save_count > 0.8 * len(games)


def test_uncontested_seer_gets_no_vote():
    events = [make_dawn(), make_speech(5, "I am the seer. I checked 3: good.")]
    events += [make_speech(seat, "") for seat in DEFAULT_BOARD.seats if seat != 5]
    assert collect_targets(1, "villager", events).isdisjoint({3, 5})


@pytest.mark.parametrize("text", ["I'm the seer. I checked {} last night: wolf.", "我是预言家，昨晚验了{}号，查杀。"])
@pytest.mark.parametrize("target", [3, 8])
def test_vote_follows_a_check_parsed_from_text(text, target):
    events = [make_dawn(), make_speech(5, text.format(target))]
    events += [make_speech(seat, "") for seat in DEFAULT_BOARD.seats if seat != 5]
    assert collect_targets(1, "villager", events) == {target}


def test_announced_vote_is_kept_until_there_is_new_evidence():
    events = [make_dawn(), make_speech(1, "I suspect 3. I'm voting 3.")]
    assert collect_targets(1, "villager", events) == {3}
    events += [
        make_speech(5, "I am the seer. I checked 3: good."),
        *(make_speech(seat, "") for seat in (2, 4, 6, 7, 8, 9)),
    ]
    assert collect_targets(1, "villager", events).isdisjoint({3, 5})


def test_villager_reported_as_a_wolf_votes_for_the_accuser():
    assert collect_targets(1, "villager", [make_dawn(), make_speech(5, "I am the seer. I checked 1: a wolf.")]) == {5}


@pytest.mark.parametrize("role", ["witch", "hunter", "guard", "idiot", "knight"])
def test_god_counterclaims_an_impostor(role):
    board = {"roles": {"wolf": 3, "seer": 1, role: 1, "villager": 4}}
    view = make_view(1, role, [make_dawn(), make_speech(5, f"I am the {role}.")], {"speech": {}}, board)
    claims = make_player("builtin", 1).act(view)["claims"]
    assert {"kind": "role", "role": role} in claims
    assert {"kind": "vote", "target": 5} in claims


def test_dead_seers_badge_reports_the_planned_check():
    def list_events(successor):
        return [
            {"kind": "candidates", "day": 1, "seats": [5]},
            make_speech(5, "我是预言家，2号金水。警徽流留7号。"),
            {"kind": "sheriff", "day": 1, "seat": 5},
            make_dawn(),
            make_dawn(5, day=2),
            {"kind": "sheriff", "day": 2, "seat": successor},
        ]

    alive = [seat for seat in DEFAULT_BOARD.seats if seat != 5]
    assert collect_targets(1, "villager", list_events(2), alive=alive) == {7}
    assert 7 not in collect_targets(1, "villager", list_events(7), alive=alive)
