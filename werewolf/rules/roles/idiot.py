from werewolf.rules.effects import Disenfranchise, Effects, Reveal
from werewolf.rules.role import Role, RoleContext, RoleText


class Idiot(Role):
    key = "idiot"
    categories = frozenset({"god"})
    sort_order = 24
    text = {
        "en": RoleText(
            "Idiot",
            "An idiot who is voted out reveals itself and lives. From then on it speaks, but cannot vote, be voted "
            "for or hold the badge. The wolves must still kill it.",
        ),
        "zh": RoleText(
            "白痴",
            "白痴被投票放逐时翻牌免死。此后仍可发言，但不能投票、不能被投票，也不能持有警徽。狼人仍需杀死白痴才算其出局。",
        ),
    }

    def prevent_exile(self, context: RoleContext, seat: int) -> Effects:
        # This happens at most once, because a disenfranchised seat is never a candidate again.
        return Reveal("idiot_revealed", {}), Disenfranchise(seat)


ROLE = Idiot()
