from werewolf.rules.effects import Cause
from werewolf.rules.role import RoleText
from werewolf.rules.roles.wolf import Wolf


class WolfKing(Wolf):
    key = "wolf_king"
    categories = frozenset({"wolf", "shooter"})
    sort_order = 11
    is_unique = True
    text = {
        "en": RoleText(
            "Wolf king",
            "The wolf king hunts with the pack and checks as a wolf. When knifed, exiled or shot, it may shoot one "
            "living seat, unless its death ends the game. It cannot shoot after a self-destruct. A shot does not show "
            "which role fired it.",
            actions=Wolf.text["en"].actions,
            interactions={"witch": "It cannot shoot when poisoned.", "knight": "It cannot shoot if it loses a duel."},
        ),
        "zh": RoleText(
            "狼王",
            "狼王和狼队一起刀人，查验结果是狼人。被刀、被放逐或被枪带走时，可以开枪带走一名存活玩家；出局时胜负已分则不能开枪。"
            "自爆时不能开枪。开枪不会亮明是哪种身份。",
            actions=Wolf.text["zh"].actions,
            interactions={"witch": "被毒死不能开枪。", "knight": "被决斗出局不能开枪。"},
        ),
    }

    def can_shoot(self, cause: Cause) -> bool:
        return cause in ("knife", "exile", "shot")


ROLE = WolfKing()
