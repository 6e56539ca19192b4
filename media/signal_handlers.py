"""Creates the `Artwork` rows, and cascades deletion from an account to its pictures and from a picture to its files."""

import shutil
from functools import partial
from typing import Any

from django.apps import AppConfig
from django.db import connection, transaction
from django.db.models.signals import post_delete, post_migrate
from django.dispatch import receiver

from league.accounts.models import Player
from league.accounts.signals import account_deleting
from media import selectors
from media.models import Artwork, Picture
from media.slots import SLOT_NAMES, get_player_slot


@receiver(post_migrate)
def create_artwork_rows(app_config: AppConfig, **_kwargs: Any) -> None:
    if app_config.label == "media" and Artwork._meta.db_table in connection.introspection.table_names():
        Artwork.objects.bulk_create([Artwork(**slot._asdict()) for slot in SLOT_NAMES], ignore_conflicts=True)


@receiver(post_delete, sender=Picture)
def delete_picture_files(instance: Picture, **_kwargs: Any) -> None:
    transaction.on_commit(partial(shutil.rmtree, instance.directory, ignore_errors=True))


@receiver(account_deleting)
def delete_player_pictures(player: Player, **_kwargs: Any) -> None:
    selectors.list_slot_pictures(get_player_slot(player)).delete()
