from werewolf.rules.effects import Effects, Heal, Notify, Poison, Remember
from werewolf.rules.payloads import Actions
from werewolf.rules.role import Role, RoleContext, RoleText, list_other_seats


class Witch(Role):
    """A potion is used up once `memory` has its action as a key."""

    key = "witch"
    categories = frozenset({"god"})
    sort_order = 21
    claim_kinds = ("saved", "poisoned")
    option_names = ("witch_self_save", "protected_and_saved_dies")
    action_fields = {"witch_save": ("target",), "witch_poison": ("target",), "witch_none": ()}
    night_phase = "night-witch"
    acts_after_pack = True
    text = {
        "en": RoleText(
            "Witch",
            "The witch has one antidote and one poison, and may use at most one of them in a night. While she holds "
            "the antidote she is told the wolves' victim, and may save that seat. The poison kills any other living "
            "seat.",
            "The witch decides",
            {"witch_save": "Save", "witch_poison": "Poison", "witch_none": "Use no potion"},
        ),
        "zh": RoleText(
            "女巫",
            "女巫有一瓶解药和一瓶毒药，每晚最多用一瓶。解药还在时，她会得知当晚的刀口，并可以救人。"
            "毒药可以毒死另一名存活玩家。",
            "女巫用药",
            {"witch_save": "用解药", "witch_poison": "用毒药", "witch_none": "不用药"},
        ),
    }

    def can_see_victim(self, context: RoleContext, seat: int) -> bool:
        return (seat, "witch_save") not in context.memory

    def get_night_actions(self, context: RoleContext, seat: int) -> Actions:
        has_antidote = (seat, "witch_save") not in context.memory
        has_poison = (seat, "witch_poison") not in context.memory
        actions: Actions = {}
        if has_antidote and context.victim and (context.victim != seat or _can_save_self(context)):
            actions["witch_save"] = {}
        if has_poison:
            actions["witch_poison"] = {"targets": list_other_seats(context, seat)}
        if has_antidote or has_poison:
            actions["witch_none"] = {}
        return actions

    def get_implied_target(self, context: RoleContext, action: str) -> int:
        return context.victim if action == "witch_save" else 0

    def resolve_night_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        if action == "witch_none":
            return ()
        potion = Heal(context.victim) if action == "witch_save" else Poison(target)
        return potion, Remember(action, True), Notify("potion", {"action": action, "target": potion.target})


def _can_save_self(context: RoleContext) -> bool:
    rule = context.options.witch_self_save
    return rule == "always" or (rule == "first_night" and context.day == 1)


ROLE = Witch()
