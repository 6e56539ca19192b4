from league.messages import gettext_lazy as _
from werewolf.rules.effects import Effects, EndDay, Kill, Reveal
from werewolf.rules.options import Options
from werewolf.rules.payloads import Actions
from werewolf.rules.role import Role, RoleContext, RoleText


class Wolf(Role):
    """The night kill belongs to the `wolf` category, and is implemented in `pack`."""

    key = "wolf"
    categories = frozenset({"wolf"})
    sort_order = 10
    is_unique = False
    action_fields = {"self_destruct": ()}
    day_actions = ("self_destruct",)
    text = {
        "en": RoleText(
            "Wolf",
            "The wolves know each other. Each night they talk and pick a victim; they may pick a wolf, or nobody. "
            "The majority of their last picks decides, and a tie goes to the earliest pick.",
            actions={"self_destruct": "Self-destruct"},
        ),
        "zh": RoleText(
            "狼人",
            "狼人互相认识。每晚商量并选择刀口；可以自刀，也可以空刀。以各人最后的选择取多数，平票时取最先提出的目标。",
            actions={"self_destruct": "自爆"},
        ),
    }

    def get_day_actions(self, context: RoleContext, seat: int) -> Actions:
        return {"self_destruct": {}} if context.options.self_destruct else {}

    def describe_day_action_limits(self, options: Options) -> str:
        if not options.self_destruct:
            return _("This table's rules have no self-destruct.")
        return _("Only a living wolf may self-destruct, and only during a speech.")

    def resolve_day_action(self, context: RoleContext, seat: int, action: str, target: int) -> Effects:
        return Reveal("self_destruct", {}), Kill(seat, "self_destruct"), EndDay()


ROLE = Wolf()
