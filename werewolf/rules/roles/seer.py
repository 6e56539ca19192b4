from werewolf.rules.effects import Effects, Notify
from werewolf.rules.payloads import Actions
from werewolf.rules.role import Role, RoleContext, RoleText, list_other_seats


class Seer(Role):
    key = "seer"
    categories = frozenset({"god"})
    sort_order = 20
    claim_kinds = ("check",)
    action_fields = {"seer": ("target",)}
    night_phase = "night-seer"
    blocks_next_stage = False
    text = {
        "en": RoleText(
            "Seer",
            "Each night the seer checks one other living seat, and learns whether it is a wolf.",
            "The seer checks",
            {"seer": "Check"},
        ),
        "zh": RoleText("预言家", "预言家每晚查验另一名存活玩家，得知对方是不是狼人。", "预言家验人", {"seer": "查验"}),
    }

    def get_night_actions(self, context: RoleContext, seat: int) -> Actions:
        return {"seer": {"targets": list_other_seats(context, seat)}}

    def resolve_night_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        return (Notify("check", {"target": target, "wolf": target in context.pack}),)


ROLE = Seer()
