"""Rooms, their tables, their members and their chat messages."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

MAX_MESSAGE_LENGTH = 500


class Room(models.Model):
    # Null after `expires_at`, so that another room can have it.
    code = models.CharField(max_length=12, unique=True, null=True, blank=True)
    # The current table. Its host is the room's host.
    game = models.OneToOneField("tables.Game", models.CASCADE, related_name="+")
    # The first host, who can always take the role back and cannot be removed.
    founder = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # If set, the table grows and shrinks with the number of people, and does not start merely because it is full.
    follows_head_count = models.BooleanField(default=False)
    # If set, the host chose the variant, so the table does not shrink.
    is_variant_chosen = models.BooleanField(default=False)
    # Whether each table is rated, as far as its options and players allow.
    is_rated = models.BooleanField(default=False)
    # Null if the host has never had the room's page open, as with an API client.
    host_seen_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"room {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("room-detail", args=[self.game_id])


class RoomTable(models.Model):
    game = models.OneToOneField("tables.Game", models.CASCADE, primary_key=True, related_name="room_table")
    room = models.ForeignKey(Room, models.CASCADE, related_name="tables", db_index=False)
    # Counts from 1 in each room.
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="room_table_once")]

    def __str__(self) -> str:
        return f"table {self.number}"


class Member(models.Model):
    class Status(models.TextChoices):
        PRESENT = "present"
        LEFT = "left"
        REMOVED = "removed"

    room = models.ForeignKey(Room, models.CASCADE, related_name="members", db_index=False)
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="room_memberships")
    status = models.CharField(max_length=10, choices=Status, default=Status.PRESENT)
    # Set by the host. It matters only where `selectors.needs_admission` is true.
    is_admitted = models.BooleanField(default=False)
    # If set, the member gets a seat as soon as a table is waiting and they have access.
    is_queued = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "account"], name="room_member_once")]

    def __str__(self) -> str:
        return f"member {self.pk}"


class Message(models.Model):
    # The table that was current when the message was sent.
    table = models.ForeignKey(RoomTable, models.CASCADE, related_name="messages")
    author = models.ForeignKey("accounts.Player", models.CASCADE, related_name="+")
    text = models.CharField(max_length=MAX_MESSAGE_LENGTH)
    # If set, an operator has erased `text`.
    is_hidden = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"message {self.pk}"
