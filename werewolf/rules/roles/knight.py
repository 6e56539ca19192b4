from werewolf.rules.effects import Effects, EndDay, Kill, Remember, Reveal, RevealSide
from werewolf.rules.payloads import Actions
from werewolf.rules.role import Role, RoleContext, RoleText, list_other_seats


class Knight(Role):
    key = "knight"
    categories = frozenset({"god"})
    sort_order = 25
    action_fields = {"duel": ("target",)}
    day_actions = ("duel",)
    text = {
        "en": RoleText(
            "Knight",
            "Once in a game, during the day's speeches but not in the election or last words, the knight may reveal "
            "itself and challenge a living seat. If that is a wolf, the wolf dies with no shot and night falls. "
            "Otherwise the knight dies and the day goes on.",
            actions={"duel": "Duel"},
        ),
        "zh": RoleText(
            "骑士",
            "骑士每局一次，可以在白天发言时（警上发言和遗言除外）翻牌，与一名存活玩家决斗。"
            "对方是狼人，则对方出局且不能开枪，直接进入黑夜；否则骑士出局，白天继续。",
            actions={"duel": "决斗"},
        ),
    }

    def get_day_actions(self, context: RoleContext, seat: int) -> Actions:
        if context.phase != "day-speech" or (seat, "duel") in context.memory:
            return {}
        return {"duel": {"targets": list_other_seats(context, seat)}}

    def resolve_day_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        is_wolf = target in context.pack
        outcome: Effects = (Kill(target, "duel"), EndDay()) if is_wolf else (Kill(seat, "duel"),)
        return Remember("duel", True), Reveal("duel", {"target": target, "wolf": is_wolf}), RevealSide(target), *outcome


ROLE = Knight()
