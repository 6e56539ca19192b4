from werewolf.rules.effects import Effects, Notify, Protect, Remember
from werewolf.rules.payloads import Actions
from werewolf.rules.role import Role, RoleContext, RoleText


class Guard(Role):
    key = "guard"
    categories = frozenset({"god"})
    sort_order = 23
    claim_kinds = ("protected",)
    option_names = ("protected_and_saved_dies",)
    action_fields = {"protect": ("target",)}
    night_phase = "night-guard"
    blocks_next_stage = False  # Otherwise the pack could time the guard. Protection is only resolved at dawn.
    text = {
        "en": RoleText(
            "Guard",
            "Each night the guard protects one living seat from the wolves' knife. It may protect itself, or nobody, "
            "but never the same seat two nights running.",
            "The guard protects",
            {"protect": "Protect"},
            interactions={"witch": "Protection does not stop poison."},
        ),
        "zh": RoleText(
            "守卫",
            "守卫每晚守护一名存活玩家，使其免于狼刀。可以自守，也可以空守，但不能连续两晚守同一个人。",
            "守卫守人",
            {"protect": "守护"},
            interactions={"witch": "守护挡不住毒药。"},
        ),
    }

    def get_night_actions(self, context: RoleContext, seat: int) -> Actions:
        # The stored value includes the day, so that it expires after a night in which the turn timed out.
        last_protection = context.memory.get((seat, "protection"))
        targets = [target for target in context.alive if (context.day - 1, target) != last_protection]
        return {"protect": {"targets": [0, *targets]}}

    def resolve_night_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        return Protect(target), Remember("protection", (context.day, target)), Notify("protect", {"target": target})


ROLE = Guard()
