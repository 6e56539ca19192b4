from werewolf.rules.effects import Effects, EndDay, Kill, Reveal
from werewolf.rules.payloads import Actions
from werewolf.rules.role import Role, RoleContext, RoleText, list_other_seats


class WhiteWolfKing(Role):
    key = "white_wolf_king"
    categories = frozenset({"wolf"})
    sort_order = 12
    action_fields = {"self_destruct": ("target",)}
    day_actions = ("self_destruct",)
    text = {
        "en": RoleText(
            "White wolf king",
            "The white wolf king hunts with the pack and checks as a wolf. During anyone's speech it may "
            "self-destruct, even where other wolves may not, and takes one living seat along; the day then ends with "
            "no vote. It has no power on any other death.",
            actions={"self_destruct": "Self-destruct and take a seat along"},
        ),
        "zh": RoleText(
            "白狼王",
            "白狼王和狼队一起刀人，查验结果是狼人。任何人发言时，白狼王都可以自爆并带走一名存活玩家，即使本桌不允许普通狼人自爆；"
            "当天随即结束，不再投票。以其他方式出局时没有技能。",
            actions={"self_destruct": "自爆带人"},
        ),
    }

    def get_day_actions(self, context: RoleContext, seat: int) -> Actions:
        return {"self_destruct": {"targets": list_other_seats(context, seat)}}

    def resolve_day_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        return (
            Reveal("self_destruct", {"target": target}),
            Kill(seat, "self_destruct"),
            Kill(target, "self_destruct"),
            EndDay(),
        )


ROLE = WhiteWolfKing()
