"""Square portraits of players and personalities: a head, a garment and a village background."""

import random

from media.art.animals import ANIMALS, draw_hats
from media.art.faces import make_fur_palette
from media.art.personalities import PERSONALITY_PORTRAITS
from media.art.svg import (
    GOLD,
    NIGHT,
    PAPER,
    draw_circle,
    draw_crescent,
    draw_flower,
    draw_star,
    fill_path,
    fill_shadowed,
    make_ellipse,
    make_rosette,
    mirror_layers,
    mirror_path,
    mix_colours,
    render_svg,
    stroke_path,
    transform_layers,
)

SQUARE_VIEW_BOX = "-128 -128 256 256"
SKY_COLOURS = [
    "#2b7f86", "#2c3c8c", "#5e3c96", "#b8497a", "#c2493f", "#3d8a4e",
    "#3478c0", "#d88c30", "#1f5a52", "#7a2f52", "#7f74cc", "#7d9438",
]  # fmt: skip
# Hats use these colours too. Green is omitted because a green hat is an insult in China.
CLOTHES_COLOURS = ["#c8433c", "#3f8fd0", "#3f4f9c", "#e0a040", "#7a4a9c", "#2a2742", "#d8749a"]
MIN_CONTRAST = 110


def render_personality_portrait(personality: str) -> str:
    draw_head, sky_colour, clothes_colour = PERSONALITY_PORTRAITS[personality]
    garment_index = list(PERSONALITY_PORTRAITS).index(personality) % 3
    return render_svg(
        SQUARE_VIEW_BOX,
        _draw_background(sky_colour),
        _draw_garments(clothes_colour)[garment_index],
        transform_layers(*draw_head(), y=2),
    )


def render_player_portrait(name: str) -> str:
    """Return a portrait seeded by `name` alone."""
    rng = random.Random(name)
    draw_head, fur_colours = rng.choice(ANIMALS)
    fur_colour = rng.choice(fur_colours)
    sky_colour = rng.choice(_filter_by_contrast(SKY_COLOURS, fur_colour))
    clothes_colour = rng.choice(_filter_by_contrast(CLOTHES_COLOURS, sky_colour))
    head = transform_layers(
        *draw_head(make_fur_palette(fur_colour)),
        rng.choice(draw_hats(clothes_colour)),
        y=4,
        rotation=rng.choice([-6, 0, 6]),
    )
    return render_svg(SQUARE_VIEW_BOX, _draw_background(sky_colour), rng.choice(_draw_garments(clothes_colour)), head)


def get_player_animal(name: str) -> str:
    """Return the name of the animal in `render_player_portrait(name)`, by repeating its first random choice."""
    return random.Random(name).choice(ANIMALS)[0].__name__.removeprefix("draw_")


def _filter_by_contrast(colours: list[str], background: str) -> list[str]:
    def compute_contrast(colour: str) -> int:
        channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(background[1:]), strict=True)
        return sum(abs(first - second) for first, second in channels)

    return [colour for colour in colours if compute_contrast(colour) >= MIN_CONTRAST]


def _draw_background(sky_colour: str) -> str:
    roofs = "M60 128V76L78 58L96 76V66H92L112 44L132 66V128Z"
    return "".join(
        [
            fill_path("M-128 -128H128V128H-128Z", mix_colours(sky_colour, NIGHT, 0.3)),
            fill_shadowed(make_rosette(0, 0, 122, 134, 22), sky_colour),
            fill_shadowed(make_ellipse(0, 0, 102), mix_colours(sky_colour, PAPER, 0.2)),
            draw_crescent(-104, -104, 14),
            draw_star(106, -106, 9) + draw_star(86, -116, 4, PAPER) + draw_star(116, -82, 4, PAPER),
            mirror_layers(
                fill_path(roofs, mix_colours(sky_colour, NIGHT, 0.62)),
                fill_path("M107 70h10v12h-10zM75 76h7v9h-7z", GOLD),
            ),
        ]
    )


def _draw_garments(colour: str) -> list[str]:
    """Return three alternatives: a wrapped robe, a buttoned jacket and a scarf."""
    body = fill_shadowed(mirror_path("M0 50L36 54C68 66 86 92 90 132L0 132"), colour, -3)
    trim = mix_colours(colour, PAPER, 0.8)
    return [
        body
        + stroke_path("M-36 62L2 100", trim, 11)
        + fill_shadowed("M32 54L45 62L-14 132H-32Z", trim, 2)
        + mirror_layers(draw_flower(58, 108, 10, trim, colour)),
        body
        + mirror_layers(fill_shadowed("M0 80L38 56L50 72L22 98Z", trim, 2))
        + stroke_path("M-11 104H11M-11 119H11", GOLD, 3.5)
        + draw_circle(0, 104, 4.5, GOLD)
        + draw_circle(0, 119, 4.5, GOLD),
        body
        + fill_shadowed("M16 80L42 76L50 124L24 128Z", trim)
        + stroke_path("M24 110L46 106M25 119L47 115", colour, 3)
        + fill_shadowed(mirror_path("M0 56L46 52Q58 64 50 78Q26 94 0 94"), trim),
    ]
