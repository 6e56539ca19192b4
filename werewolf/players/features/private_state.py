"""What one viewer knows: the public evidence, and the secrets in its own events."""

from werewolf.players.features.evidence import PUBLIC_EVENT_KINDS, PublicEvidence
from werewolf.rules import Event, View
from werewolf.rules.events import WolfPickEvent
from werewolf.talk import NightPlan


class PrivateState:
    def __init__(self, evidence: PublicEvidence) -> None:
        self.evidence = evidence
        self.public = evidence.state
        self.seat = 0  # 0 for a spectator.
        self.role = ""
        self.pack: list[int] = []
        self.checks: dict[int, bool] = {}
        self.victims: dict[int, int] = {}  # By night.
        self.protections: dict[int, int] = {}  # By night.
        self.saved = self.poisoned = 0
        self.picks: list[WolfPickEvent] = []
        self.night_plans: dict[int, NightPlan] = {}  # The parsed texts, by index in `picks`.
        self._public_event_count = 0

    @property
    def night(self) -> int:
        """The number of the current or next night."""
        return len(self.public.dawns) + 1

    def observe_view(self, view: View) -> None:
        for event in view["events"]:
            self.observe_event(event)
        if not self.seat:  # The history had no `role` event.
            self.seat, self.role = view["seat"] or 0, view["role"] or ""

    def observe_event(self, event: Event) -> None:
        if event["kind"] in PUBLIC_EVENT_KINDS:
            self._public_event_count += 1
            if self._public_event_count > self.evidence.event_count:  # Otherwise another seat has already added it.
                self.evidence.add_event(event)
        elif event["kind"] == "wolf_pick":
            self.picks.append(event)
        elif event["kind"] == "role":
            self.seat, self.role, self.pack = event["seat"], event["role"], sorted(event.get("pack", []))
        elif event["kind"] == "check":
            self.checks[event["target"]] = event["wolf"]
        elif event["kind"] == "wolf_target" and event["target"]:
            self.victims[event["day"]] = event["target"]
        elif event["kind"] == "protect":
            self.protections[event["day"]] = event["target"]
        elif event["kind"] == "potion":
            if event["action"] == "witch_save":
                self.saved = event["target"]
            elif event["action"] == "witch_poison":
                self.poisoned = event["target"]

    def list_other_seats(self) -> list[int]:
        return [seat for seat in self.public.alive if seat != self.seat]

    def list_tonight_picks(self) -> list[WolfPickEvent]:
        night = self.night
        return [pick for pick in self.picks if pick["day"] == night]
