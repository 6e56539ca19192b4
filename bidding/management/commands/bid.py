"""`moontable bid`: standalone Weak Wins All matches, transcript verification and game theory."""

import json
import socket
from functools import partial
from pathlib import Path
from random import Random, SystemRandom
from typing import Any
from urllib.parse import urlsplit

from django.core.management.base import CommandError, CommandParser

from bidding.protocol import tcp, transcripts
from bidding.protocol.peer import Peer, play_in_process
from bidding.rules.board import GUEST, HOST
from bidding.rules.options import PROFILES, Options, expand_profile
from bidding.rules.payloads import RoundResultMessage, Side
from bidding.rules.referee import Referee
from bidding.strategies.strategy import DEFAULT_STRATEGY, STRATEGY_SYNTAX, Strategy
from bidding.theory import evaluation, value_table
from bidding.theory.positions import Situation
from league import commands
from league.errors import ServiceError


class Command(commands.Command):
    help = "Play Weak Wins All over TCP, check transcripts, and evaluate strategies."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        subparsers = parser.add_subparsers(dest="subcommand", required=True)
        host = self.add_subcommand(subparsers, "host", "Wait for one guest and play one match.")
        host.add_argument("--port", type=int, required=True, help="0 takes any free port.")
        host.add_argument("--host", default="127.0.0.1", help="The address to listen on.")
        join = self.add_subcommand(subparsers, "join", "Play one match against a waiting host.")
        join.add_argument("address", metavar="HOST:PORT")
        selftest = self.add_subcommand(
            subparsers, "selftest", "Play a host against a guest offline, and verify the transcript."
        )
        selftest.add_argument("--against", default="even", help="The guest's strategy.")
        for subparser in (host, join, selftest):
            subparser.add_argument("--seed", type=int, help="Makes the bids repeatable, and so predictable.")
            subparser.add_argument("--transcript", type=Path, metavar="FILE", help="Write the match's transcript here.")
        exploit = self.add_subcommand(
            subparsers, "exploit", "Compute the exact expected payoff of a best response to a strategy."
        )
        odds = self.add_subcommand(
            subparsers, "odds", "Compute the exact win, draw and loss probabilities of a strategy."
        )
        odds.add_argument("--against", default="random", metavar="NAME")
        for subparser in (host, join, selftest, exploit, odds):
            subparser.add_argument("--options", default="{}", metavar="JSON", help='For example {"profile": "quick"}.')
            subparser.add_argument("--strategy", default=DEFAULT_STRATEGY, metavar="NAME", help=STRATEGY_SYNTAX)
        self.add_subcommand(subparsers, "verify", "Replay transcripts and check their results.").add_argument(
            "file", type=Path
        )
        solve = self.add_subcommand(subparsers, "solve", "Rebuild the table of the solved game.")
        solve.add_argument("--output", type=Path, default=value_table.TABLE_PATH, metavar="FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        self.failure_message = ""
        try:
            super().handle(*args, **options)
        except (ServiceError, OSError) as error:
            raise CommandError(error) from error
        if self.failure_message:
            raise CommandError(self.failure_message)

    def run(self, **options: Any) -> dict[str, Any]:
        return getattr(self, f"run_{options['subcommand']}")(**options)

    def describe(self, result: dict[str, Any]) -> str:
        if "results" in result:
            return "\n".join(
                f"{_format_location(entry)}: {entry.get('problem') or _format_result(entry)}"
                for entry in result["results"]
            )
        return _format_result(result) if "game_winner" in result else super().describe(result)

    def run_host(self, *, host: str, port: int, **options: Any) -> dict[str, Any]:
        create_peer = partial(_create_peer, HOST, **options)
        create_peer()  # Validate the options before listening.
        try:
            server_socket = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from error
        with server_socket:
            self._print_status(f"Waiting for a guest on {host}:{server_socket.getsockname()[1]}")
            return self._finish_match(tcp.host_match(server_socket, create_peer, self._print_round).referee, **options)

    def run_join(self, *, address: str, **options: Any) -> dict[str, Any]:
        peer = _create_peer(GUEST, **options)
        try:
            parts = urlsplit(f"//{address}")
            if not parts.hostname or not parts.port:
                raise ValueError
            connection = tcp.connect_to_host(parts.hostname, parts.port)
        except ValueError:
            raise CommandError(f"{address!r} is not HOST:PORT, as in 127.0.0.1:7000.") from None
        except OSError as error:
            raise CommandError(f"Cannot reach a host at {address}: {error.strerror or error}.") from error
        tcp.play_match(peer, connection, self._print_round)
        return self._finish_match(peer.referee, **options)

    def run_selftest(self, *, strategy: str, against: str, seed: int | None, **options: Any) -> dict[str, Any]:
        rng = _create_rng(seed)
        host_bidder, guest_bidder = (Strategy.parse(name).create_bidder(rng) for name in (strategy, against))
        host, guest = play_in_process(
            host_bidder, guest_bidder, options=PROFILES["standard"] | _parse_options(options["options"])
        )
        verification = transcripts.verify_transcript(transcripts.build_transcript(guest.messages, host.get_result()))
        if not verification["ok"]:
            self.failure_message = verification["problem"]
        elif host.forfeit:
            self.failure_message = "The match was forfeited."
        return {"ok": not self.failure_message, **self._finish_match(host, **options)}

    def run_verify(self, *, file: Path, **options: Any) -> dict[str, Any]:
        results = [
            {**location, **transcripts.verify_transcript(record)}
            for location, record in transcripts.read_transcripts(file)
        ]
        if not results:
            raise CommandError(f"{file} contains no transcript.")
        verified_count = sum(1 for result in results if result["ok"])
        if verified_count < len(results):
            self.failure_message = f"{len(results) - verified_count} of {len(results)} transcripts do not verify."
        return {"ok": not self.failure_message, "matches": len(results), "verified": verified_count, "results": results}

    def run_exploit(self, *, strategy: str, options: str, **_unused: Any) -> dict[str, Any]:
        match_options = Options(**PROFILES["standard"] | _parse_options(options))
        with commands.show_progress("Opening replies", match_options.total_points + 1) as on_progress:
            exploitability = evaluation.compute_exploitability(
                Strategy.parse(strategy).get_distribution,
                match_options.total_points,
                match_options.total_rounds,
                on_progress,
            )
        return {"exploitability": round(exploitability, 6)}

    def run_odds(self, *, strategy: str, against: str, options: str, **_unused: Any) -> dict[str, Any]:
        match_options = Options(**PROFILES["standard"] | _parse_options(options))
        policy, opponent_policy = Strategy.parse(strategy).get_distribution, Strategy.parse(against).get_distribution
        sizes = match_options.total_points, match_options.total_rounds
        with commands.show_progress(
            "Opening replies", len(opponent_policy(Situation.create_initial(*sizes)))
        ) as on_progress:
            return {
                name: round(probability, 6)
                for name, probability in evaluation.compute_outcome_probabilities(
                    policy, opponent_policy, *sizes, on_progress
                ).items()
            }

    def run_solve(self, *, output: Path, **options: Any) -> dict[str, Any]:
        with commands.show_progress(
            "Solving", value_table.count_progress_steps(value_table.SOLVED_POOL_SIZES)
        ) as on_progress:
            value_table.build_value_table(value_table.SOLVED_POOL_SIZES, on_progress).save(output)
        return {"path": str(output), "bytes": output.stat().st_size}

    def _finish_match(self, referee: Referee, *, transcript: Path | None, **options: Any) -> dict[str, Any]:
        if transcript:
            try:
                transcript.write_text(
                    json.dumps(transcripts.build_transcript(referee.messages, referee.get_result())) + "\n"
                )
            except OSError as error:  # The result is still printed.
                self.failure_message = f"Cannot write {transcript}: {error.strerror}."
        board = referee.board
        sizes = {"total_points": board.total_points, "total_rounds": board.total_rounds}
        return {**referee.get_result(), **sizes, "bids": board.bids}

    def _print_round(self, result: RoundResultMessage) -> None:
        bids = "host bids {host_bid}, guest bids {guest_bid}: {host_score}–{guest_score}".format(**result)
        self._print_status(f"Round {result['round'] + 1}: {bids}")

    def _print_status(self, text: str) -> None:
        self.stderr.write(text, style_func=str)


def _parse_options(text: str) -> dict[str, int]:
    try:
        return expand_profile(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise CommandError(f"--options is not JSON: {error}") from None


def _create_rng(seed: int | None) -> Random:
    return SystemRandom() if seed is None else Random(seed)


def _create_peer(side: Side, *, strategy: str, options: str, seed: int | None, **_unused: Any) -> Peer:
    return Peer(side, Strategy.parse(strategy).create_bidder(_create_rng(seed)), _parse_options(options))


def _format_location(result: dict[str, Any]) -> str:
    return ", ".join(f"{name} {result[name]}" for name in ("line", "item") if name in result)


def _format_result(result: dict[str, Any]) -> str:
    outcome = "A draw" if result["game_winner"] == "draw" else f"The {result['game_winner']} wins"
    forfeit = " The {side} forfeits: {reason}.".format(**result["forfeit"]) if result["forfeit"] else ""
    return f"{outcome}: host {result['host_score']}, guest {result['guest_score']}.{forfeit}"
