from werewolf.rules.effects import Cause
from werewolf.rules.role import Role, RoleText


class Hunter(Role):
    key = "hunter"
    categories = frozenset({"god", "shooter"})
    sort_order = 22
    text = {
        "en": RoleText(
            "Hunter",
            "A hunter who dies may shoot one living seat, or hold fire. One whose death ends the game cannot shoot.",
            interactions={"witch": "A poisoned hunter cannot shoot."},
        ),
        "zh": RoleText(
            "猎人",
            "猎人出局时，可以开枪带走一名存活玩家，也可以不开枪。猎人出局时胜负已分，则不能开枪。",
            interactions={"witch": "被毒死不能开枪。"},
        ),
    }

    def can_shoot(self, cause: Cause) -> bool:
        return cause != "poison"


ROLE = Hunter()
