"""The partitions of a knowledge base, their capacities, and the roles that read each."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from werewolf.rules import Board, get_role


class Partition(models.TextChoices):
    WOLF = "wolf", _("Wolf")
    GOOD_FACTION = "good-faction", _("Village side")
    GENERAL = "general", _("General")
    SEER = "seer", _("Seer")
    WITCH = "witch", _("Witch")
    HUNTER = "hunter", _("Hunter")
    VILLAGER = "villager", _("Villager")
    GUARD = "guard", _("Guard")
    IDIOT = "idiot", _("Idiot")
    KNIGHT = "knight", _("Knight")
    WOLF_KING = "wolf_king", _("Wolf king")
    WHITE_WOLF_KING = "white_wolf_king", _("White wolf king")


_SHARED_PARTITIONS = (Partition.WOLF, Partition.GOOD_FACTION, Partition.GENERAL)
CAPS: dict[str, int] = {partition: 30 if partition in _SHARED_PARTITIONS else 10 for partition in Partition}


def list_role_partitions(role: str) -> list[str]:
    """Return the partitions that `role` reads: its own if it has one, its side's, and the general one."""
    side_partition = Partition.WOLF if "wolf" in get_role(role).categories else Partition.GOOD_FACTION
    own_partitions = [role] if role in CAPS and role != side_partition else []
    return [*own_partitions, side_partition.value, Partition.GENERAL.value]


def list_board_partitions(board: Board) -> list[str]:
    """Return the partitions that any role of `board` reads."""
    readable = {partition for role in board.counts for partition in list_role_partitions(role)}
    return [partition for partition in Partition.values if partition in readable]
