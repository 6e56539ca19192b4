"""Seeded texts and files for the benchmarks of imports and uploads."""

import csv
import io
import math
import string
from itertools import accumulate
from random import Random

from PIL import Image

from league.json_codec import encode_json

VOCABULARY_SIZE = 5000
GAME_PHRASES = ("wolf", "seer", "seat 3", "I checked", "vote", "not", "before", "预言家", "查杀", "不要")
PARTITIONS = ("wolf", "good-faction", "general", "seer", "witch", "hunter", "villager")
TWELVE_ROLES = ("wolf",) * 4 + ("seer", "witch", "hunter", "idiot") + ("villager",) * 4
CLUB_MEMBER_COUNT = 40


def create_texts(rng: Random, count: int, length: int) -> list[str]:
    """Return distinct texts of at most `length` characters, whose word frequencies follow Zipf's law."""
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 9))) for _ in range(VOCABULARY_SIZE)]
    words = [*GAME_PHRASES, *words]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return [" ".join(rng.choices(words, cum_weights=weights, k=length // 5))[:length] for _ in range(count)]


def create_lessons_file(rng: Random, lesson_count: int) -> bytes:
    """Return a knowledge.json. With 100,000 lessons it reaches a league's limits of both lessons and characters."""
    entries = [
        {"partition": rng.choice(PARTITIONS), "title": f"Tip {index:06}", "text": text}
        for index, text in enumerate(create_texts(rng, lesson_count, 190))
    ]
    return encode_json({"entries": entries})


def create_results_file(rng: Random, game_count: int) -> bytes:
    """Return a CSV file of twelve-seat results among members who have no account."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["Date", "Game", "Name", "Role", "Winner"])
    for _ in range(game_count):
        label, winner = rng.getrandbits(32), rng.choice(["village", "wolves"])
        for member, role in zip(rng.sample(range(CLUB_MEMBER_COUNT), len(TWELVE_ROLES)), TWELVE_ROLES, strict=True):
            writer.writerow(["2026-05-01", label, f"Member {member}", role, winner])
    return file.getvalue().encode()


def create_photo_file(megapixels: float) -> bytes:
    """Return a 4:3 JPEG of smooth noise, which compresses about as a photo does."""
    unit = math.isqrt(int(megapixels * 10**6 / 12))
    channels = [Image.effect_noise((unit // 2, unit // 2), 40) for _ in "RGB"]
    return encode_image(Image.merge("RGB", channels).resize((4 * unit, 3 * unit)), "JPEG")


def encode_image(image: Image.Image, file_format: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, file_format)
    return buffer.getvalue()
