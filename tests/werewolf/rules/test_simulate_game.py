import re
import subprocess
import sys
from pathlib import Path

import pytest

import moontable
from league.errors import ServiceError
from werewolf.records import get_player_names, replay
from werewolf.rules import list_boards

PROJECT_DIRECTORY = Path(moontable.__file__).parents[1]


class ScriptedPlayer:
    """Plays `speech` on each speech turn, and otherwise at random. It also clears a list in every view."""

    def __init__(self, speech):
        self.speech, self.views = speech, []
        self.random_player = moontable.player("random")

    def act(self, view):
        self.views.append(view)
        view["alive"].clear()
        return self.speech if "speech" in view["turn"]["actions"] else self.random_player.act(view)


def create_players(seat_count=9):
    return {seat: moontable.player("random", seat) for seat in range(1, seat_count + 1)}


@pytest.mark.parametrize("board", list_boards(), ids=lambda board: board.id)
def test_result_is_reproducible_and_its_record_replays(board):
    first, second = (
        moontable.simulate_game(create_players(len(board.seats)), board=board.id, seed=3, names={2: "Ada"})
        for _ in range(2)
    )
    assert first == second
    assert first.keys() == {"roles", "winner", "deaths", "events", "fallbacks", "record"}
    game = replay(first["record"])
    assert first["deaths"] == {str(seat): {"cause": fate.cause, "day": fate.day} for seat, fate in game.fates.items()}
    assert (first["winner"], first["roles"]) == (game.winner, first["events"][-1]["roles"])
    assert (first["fallbacks"], game.options, get_player_names(first["record"])) == ([], board.options, {2: "Ada"})
    speeches = [event for event in first["events"] if event["kind"] == "speech"]
    assert all(speech.keys() >= {"claims", "questions", "answers"} for speech in speeches)


def test_text_is_parsed_with_the_board_and_names_and_views_are_copies():
    players = {seat: ScriptedPlayer({"action": "speech", "text": "I suspect Ada."}) for seat in range(1, 13)}
    result = moontable.simulate_game(players, board="guard-12", names={12: "Ada"}, rules="club", language="zh")
    speech = next(event for event in result["events"] if event["kind"] == "speech" and event["seat"] != 12)
    assert {"kind": "suspect", "target": 12} in speech["claims"]
    view = players[1].views[0]
    assert (view["names"], view["board"]["id"], view["language"]) == ({"12": "Ada"}, "guard-12", "zh")
    assert (view["rules"]["last_words"], view["rules"]["witch_self_save"]) == (True, "never")
    assert result["fallbacks"] == []


def test_illegal_move_is_replaced_and_reported():
    players = {seat: ScriptedPlayer({"action": "vote", "target": 1}) for seat in range(1, 10)}
    fallbacks = moontable.simulate_game(players)["fallbacks"]
    assert {fallback["reason"] for fallback in fallbacks} == {"bad_action: This turn takes: speech."}


def test_seats_that_roles_omits_are_dealt_from_the_seed():
    deals = [moontable.simulate_game(create_players(), roles={"4": "seer"}, seed=seed)["roles"] for seed in (1, 2)]
    assert deals[0]["4"] == deals[1]["4"] == "seer"
    assert deals[0] != deals[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"board": "guard-12"}, "lacks the seats"),
        ({"board": "guard-7"}, "`players` has the key"),
        ({"roles": {1: "guard"}}, "`roles` must be"),
        ({"roles": {1: "seer", 2: "seer"}}, "`roles` must be"),
        ({"names": {10: "Ada"}}, "`names` has the key"),
        ({"rules": {"win_condition": "most"}}, "side or all"),
    ],
)
def test_invalid_argument_is_named(arguments, message):
    with pytest.raises(ServiceError, match=message):
        moontable.simulate_game(create_players(), **arguments)


def test_python_examples_in_the_docs_run_without_django(tmp_path):
    pages = [(PROJECT_DIRECTORY / "docs" / name).read_text("utf-8") for name in ("werewolf-rules.md", "records.md")]
    examples = [example for page in pages for example in re.findall(r"(?s)```python\n(.*?)```", page)]
    script = "\n".join([f"import sys; sys.path.insert(0, {str(PROJECT_DIRECTORY)!r})", *examples])
    script += "\nassert 'django' not in sys.modules"
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert len(examples) >= 5
    assert result.returncode == 0, result.stderr
