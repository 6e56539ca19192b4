from werewolf.rules.role import Role, RoleText


class Villager(Role):
    key = "villager"
    categories = frozenset({"villager"})
    sort_order = 90
    is_unique = False
    text = {
        "en": RoleText("Villager", "A villager has no power at night, and finds the wolves by listening and voting."),
        "zh": RoleText("村民", "村民夜里没有技能，靠听发言和投票找出狼人。"),
    }


ROLE = Villager()
