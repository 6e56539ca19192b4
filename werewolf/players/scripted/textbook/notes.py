"""The facts that the textbook player records during a game."""

from collections.abc import Mapping

from werewolf.rules import Board, Event
from werewolf.rules.events import SpeechEvent

# The parser is loaded only if some speech has no claims.
lazy from werewolf.talk import read_claims


class Notes:
    def __init__(self, board: Board, names: Mapping[str, str] | None = None) -> None:
        self.board = board
        self._names = names
        self.pack: list[int] = []
        self.checks: dict[int, bool] = {}  # The seer's own.
        self.saved = 0
        self.poisoned = 0
        self.protected = 0
        self.first_pick: int | None = None  # The pack's first pick tonight.

        self.claimed_roles: dict[int, str] = {}
        self.reports: dict[int, dict[int, bool]] = {}  # Each seer claimant's checks, in the order of claiming.
        self.vote_calls: dict[int, int] = {}  # The vote that each seat has announced today.
        self.ballots: list[tuple[str, int, int]] = []  # Poll, voter, target.
        self.night_deaths: list[int] = []
        self.proven_wolves: list[int] = []
        self.proven_gods: list[int] = []  # Other than the seer.
        self.revealed_idiot = 0

    def record_event(self, event: Event) -> None:
        if event["kind"] == "speech":
            self._record_speech(event)
        elif event["kind"] == "role":
            self.pack = event.get("pack", [])
        elif event["kind"] == "night":
            self.first_pick, self.vote_calls = None, {}
        elif event["kind"] == "wolf_pick" and self.first_pick is None:
            self.first_pick = event["target"]
        elif event["kind"] == "check":
            self.checks[event["target"]] = event["wolf"]
        elif event["kind"] == "protect":
            self.protected = event["target"]
        elif event["kind"] == "potion" and event["action"] == "witch_save":
            self.saved = event["target"]
        elif event["kind"] == "potion":
            self.poisoned = event["target"]
        elif event["kind"] == "dawn":
            self.night_deaths += event["dead"]
        elif event["kind"] == "ballots":
            self.ballots += [(event["poll"], int(voter), target) for voter, target in event["votes"].items()]
        elif event["kind"] == "shot" and "wolf_king" not in self.board.counts:
            self.proven_gods.append(event["seat"])
        elif event["kind"] == "idiot_revealed":
            self.revealed_idiot = event["seat"]
            self.proven_gods.append(event["seat"])
        elif event["kind"] == "duel":
            self.proven_gods.append(event["seat"])
            self.proven_wolves += [event["target"]] * event["wolf"]
        elif event["kind"] == "self_destruct":
            self.proven_wolves.append(event["seat"])

    def _record_speech(self, speech: SpeechEvent) -> None:
        seat, claims = speech["seat"], speech.get("claims")
        if claims is None:
            claims = read_claims(speech["text"], seat, board=self.board, names=self._names)
        for claim in claims:
            if claim["kind"] == "role":
                self.claimed_roles[seat] = claim["role"]
                if claim["role"] == "seer":
                    self.reports.setdefault(seat, {})
                else:
                    self.reports.pop(seat, None)
            elif claim["kind"] == "check":
                self.claimed_roles[seat] = "seer"
                self.reports.setdefault(seat, {})[claim["target"]] = claim["wolf"]
            elif claim["kind"] == "vote":
                self.vote_calls[seat] = claim["target"]
