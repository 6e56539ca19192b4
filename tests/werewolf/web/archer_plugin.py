"""A role and a board that the pages know nothing about."""

from pathlib import Path

from werewolf.rules import Role, RoleText, register_board, register_role
from werewolf.rules.effects import Kill, Notify, Remember, Reveal


class Archer(Role):
    key = "archer"
    categories = frozenset({"god"})
    action_fields = {"scout": ("target",), "rest": (), "loose_arrow": ("target",)}
    day_actions = ("loose_arrow",)
    night_phase = "night-archer"
    text = {
        "en": RoleText(
            "Archer", "Scouts by night, and shoots once by day.", "The archer scouts", {"loose_arrow": "Shoot an arrow"}
        )
    }

    def get_night_actions(self, context, seat):
        return {"scout": {"targets": [0, *context.alive]}, "rest": {}}

    def resolve_night_action(self, context, seat, action, target):
        return [Notify("tracks_found", {"target": target, "fresh": target in context.pack})]

    def get_day_actions(self, context, seat):
        return {} if (seat, "arrow") in context.memory else {"loose_arrow": {"targets": context.alive}}

    def resolve_day_action(self, context, seat, action, target):
        return [Remember("arrow", True), Reveal("loose_arrow", {"target": target}), Kill(target, "shot")]


def register_plugin():
    register_role(Archer())
    register_board(Path(__file__).with_name("archer-6.toml"))
