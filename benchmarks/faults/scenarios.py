"""The kinds of table that agents play. The built-in AI has every Werewolf seat that no agent takes."""

import asyncio
from dataclasses import dataclass, field

from benchmarks.faults.agents import Agent, SeatLog
from benchmarks.faults.network import Credentials, Json, UnexpectedResponse, UnreliableNetwork
from werewolf.rules import list_boards

TWELVE_SEAT_BOARDS = [board.id for board in list_boards() if len(board.seats) == 12]
GUEST_NAMES = ("Ada", "小波")
CSRF_TOKEN = "t" * 32
DUPLICATE_CLIENT_PROBABILITY = 0.2


@dataclass
class RoomLog:
    """What the server acknowledged in one room, for comparison with the database."""

    game_ids: list[str]
    guest_names: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)


@dataclass
class Scenarios:
    network: UnreliableNetwork
    seat_logs: list[SeatLog] = field(default_factory=list)
    room_logs: list[RoomLog] = field(default_factory=list)

    def choose_twelve_seat_board(self) -> str:
        return self.network.rng.choice(TWELVE_SEAT_BOARDS)

    async def play_table(self, kind: str, players: list[Credentials], **fields: object) -> None:
        """The first of `players` creates a table from `fields`, and the others join it."""
        game_id = (await self._create_table(kind, players[0], fields))["id"]
        for credentials in players[1:]:
            await self.network.call_api(credentials, f"{kind}/games/{game_id}/join/", {})
        await self._play_seats(kind, game_id, players)

    async def play_room(self, host: Credentials, game_count: int, **fields: object) -> None:
        """Guests enter by the room's code. After each game everyone chats, and all ask for a rematch at once."""
        view = await self._create_table("werewolf", host, {**fields, "open_seats": len(GUEST_NAMES)})
        self.room_logs.append(room_log := RoomLog([view["id"]]))
        guests = await asyncio.gather(*(self._enter_as_guest(view["room_code"], name) for name in GUEST_NAMES))
        room_log.guest_names += GUEST_NAMES
        players = [host, *guests]
        while True:
            await self._play_seats("werewolf", room_log.game_ids[-1], players)
            for credentials in players:
                await self._send_message(credentials, room_log)
            if len(room_log.game_ids) == game_count:
                return
            path = f"werewolf/games/{room_log.game_ids[-1]}/rematch/"
            views = await asyncio.gather(*(self.network.call_api(credentials, path, {}) for credentials in players))
            if len(game_ids := {view["id"] for view in views}) > 1:
                raise UnexpectedResponse(f"{path} gave different tables: {game_ids}")
            room_log.game_ids += game_ids
            self.network.counts["rematches"] += 1

    async def _create_table(self, kind: str, host: Credentials, fields: Json) -> Json:
        headers = {**host, "Idempotency-Key": self.network.create_idempotency_key()}
        return await self.network.call_api(headers, f"{kind}/games/", fields)

    async def _enter_as_guest(self, room_code: str, name: str) -> Credentials:
        room_path = (await self.network.send_request("GET", f"/r/{room_code}", {})).headers["Location"]
        headers = {"Cookie": f"csrftoken={CSRF_TOKEN}", "X-CSRFToken": CSRF_TOKEN}
        form = {"name": name, "idempotency_key": self.network.create_idempotency_key()}
        response = await self.network.post(room_path, headers, data=form)
        if not response.is_redirect:
            raise UnexpectedResponse(f"{room_path} rejected the guest {name}.")
        self.network.counts["guests"] += 1
        return {**headers, "Cookie": f"{headers['Cookie']}; sessionid={response.cookies['sessionid']}"}

    async def _send_message(self, credentials: Credentials, room_log: RoomLog) -> None:
        key = self.network.create_idempotency_key()
        command = {"command": "chat", "text": f"Good game {key}", "key": key}
        await self.network.post(f"/rooms/{room_log.game_ids[-1]}/commands/", credentials, json=command)
        room_log.messages.append(command["text"])

    async def _play_seats(self, kind: str, game_id: str, players: list[Credentials]) -> None:
        """Play each seat by socket, by REST, or by both at once."""
        async with asyncio.TaskGroup() as tasks:
            for credentials in players:
                self.seat_logs.append(seat_log := SeatLog(game_id))
                agent = Agent(self.network, credentials, kind, seat_log)
                transports = [agent.play_by_socket, agent.play_by_rest]
                if not self.network.draw_fault("clients_duplicated", DUPLICATE_CLIENT_PROBABILITY):
                    transports = [self.network.rng.choice(transports)]
                for play in transports:
                    tasks.create_task(play())
        self.network.counts["games_played"] += 1
