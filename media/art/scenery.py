"""The day and night village backdrops, and the pine tree that role cards also use."""

import math
import random
from typing import NamedTuple

from media.art.svg import (
    GOLD,
    PAPER,
    RED,
    draw_circle,
    draw_star,
    fill_path,
    fill_shadowed,
    make_ellipse,
    make_rosette,
    make_starburst,
    mirror_layers,
    mirror_path,
    mix_colours,
    render_svg,
    stroke_path,
    transform_layers,
)

WIDTH, HEIGHT = 1440, 720


class ScenePalette(NamedTuple):
    sky: str
    glow: str
    cloud: str
    far: str
    near: str
    wall: str
    roof: str
    window: str


SCENE_PALETTES = {
    "night": ScenePalette("#12142b", "#414a94", "#565fa8", "#30377a", "#0c0d20", "#2c3066", "#11122b", GOLD),
    "day": ScenePalette("#7dbcc8", "#fbeac0", "#fffaf0", "#8dbfb0", "#1f5a52", "#f8efd8", "#b8503e", "#4a3d5c"),
}


def draw_pine(colour: str) -> str:
    return fill_path(mirror_path("M0 -100L15 -68L8 -69L24 -40L14 -42L32 -10L4 -13L4 12L0 12"), colour)


def draw_house(palette: ScenePalette, storey_count: int = 1) -> str:
    """Draw a house with upturned eaves, or a pagoda if `storey_count` > 1."""
    storey = (
        fill_path("M-32 -38H32V22H-32Z", palette.wall)
        + mirror_layers(
            fill_path("M7 -25h15v17h-15z", palette.window), stroke_path("M14.5 -25v17M7 -17h15", palette.wall, 1.6)
        )
        + fill_shadowed(mirror_path("M0 -60L22 -60L27 -65Q32 -44 52 -44Q46 -32 32 -33L0 -33"), palette.roof)
    )
    lantern = stroke_path("M44 -35v8", palette.roof, 1.5) + fill_path(make_ellipse(44, -22, 5, 6), RED)
    storeys = (
        transform_layers(storey, y=-50 * level * 0.94**level, scale=0.86**level)
        for level in reversed(range(storey_count))
    )
    return "".join(storeys) + lantern


def draw_cloud(colour: str) -> str:
    outline = "M-110 0Q-80 -4 -66 -14C-70 -44 -30 -52 -20 -34C-10 -70 48 -62 44 -26C70 -36 84 -16 78 -8Q100 0 130 0Z"
    curl = "M-8 -14C-14 -44 28 -48 26 -24C24 -12 8 -14 10 -24M-50 -10C-56 -30 -32 -34 -33 -20"
    return fill_shadowed(outline, colour, 5) + stroke_path(curl, mix_colours(colour, "#30377a", 0.3), 3)


def draw_moon(x: float, y: float, radius: float, colour: str = GOLD) -> str:
    craters = (
        make_ellipse(-38, -30, 17) + make_ellipse(34, 26, 23) + make_ellipse(-20, 48, 9) + make_ellipse(30, -52, 8)
    )
    face = fill_shadowed(make_ellipse(0, 0, 100), colour, 5) + fill_path(craters, mix_colours(colour, "#b0702c", 0.16))
    return transform_layers(face, x=x, y=y, scale=radius / 100)


def render_backdrop(time_of_day: str) -> str:
    palette = SCENE_PALETTES[time_of_day]
    clouds = [(150, 210, 1.1), (500, 120, 0.7), (800, 275, 0.9), (1230, 160, 1.2), (1060, 330, 0.6)]
    peaks = (
        "M0 420Q50 300 110 330T220 400Q290 250 350 330T470 430Q540 370 620 440T800 450Q880 350 950 410"
        "Q1030 440 1090 340Q1140 260 1200 380Q1240 430 1300 340Q1370 270 1440 400V720H0Z"
    )
    return render_svg(
        f"0 0 {WIDTH} {HEIGHT}",
        fill_path(f"M0 0H{WIDTH}V{HEIGHT}H0Z", palette.sky),
        *(_draw_halo(palette, ring_index) for ring_index in range(5)),
        _draw_night_sky() if time_of_day == "night" else _draw_day_sky(),
        *(transform_layers(draw_cloud(palette.cloud), x=x, y=y, scale=scale) for x, y, scale in clouds),
        fill_shadowed(peaks, palette.far, -4),
        *(_draw_hill(palette, depth) for depth in range(3)),
        *(
            transform_layers(draw_pine(palette.near), x=x, y=720, scale=scale)
            for x, scale in [(30, 3.6), (150, 2.3), (1310, 2.5), (1420, 3.9)]
        ),
    )


def _draw_halo(palette: ScenePalette, ring_index: int) -> str:
    radius = 720 - 135 * ring_index
    return fill_path(
        make_rosette(720, 200, radius, radius + 22, 44 - 6 * ring_index),
        mix_colours(palette.sky, palette.glow, (ring_index + 1) / 5.5),
    )


def _draw_night_sky() -> str:
    rng = random.Random(9)
    stars = []
    for index in range(110):
        x, y = rng.randrange(WIDTH), rng.randrange(400)
        stars.append(draw_circle(x, y, 1.4, PAPER) if index % 4 else draw_star(x, y, rng.randint(4, 10)))
    return "".join(stars) + draw_moon(720, 200, 112)


def _draw_day_sky() -> str:
    birds = "".join(f"M{x} {y}q10 -10 18 2q8 -12 18 -2" for x, y in [(340, 190), (390, 160), (400, 215), (1010, 130)])
    return (
        fill_shadowed(make_starburst(720, 200, 104, 132, 24), GOLD)
        + fill_shadowed(make_ellipse(720, 200, 90), "#ee8a4c")
        + stroke_path(birds, "#3a5a6c", 3)
    )


def _draw_hill(palette: ScenePalette, depth: int) -> str:
    """Draw one ridge with its trees and houses. `depth` runs from 0 (farthest) to 2 (nearest)."""

    def get_ground_y(x: float) -> float:
        return 505 + 88 * depth + (24 - 5 * depth) * math.sin(x / (150 + 40 * depth) + 2.6 * depth)

    rng = random.Random(depth)
    colour = mix_colours(palette.far, palette.near, (depth + 1) / 3.3)
    houses = [
        [(300, 1), (375, 1), (860, 1), (1000, 4), (1075, 1)],
        [(250, 1), (440, 2), (550, 1), (660, 1), (770, 3), (885, 1), (1110, 1), (1215, 2)],
        [],
    ][depth]
    trees = [rng.randrange(WIDTH) for _ in range(34 - 12 * depth)]
    ridge = "L".join(f"{x} {get_ground_y(x):.1f}" for x in range(0, WIDTH + 1, 20))
    return "".join(
        [
            *(
                transform_layers(draw_pine(colour), x=x, y=get_ground_y(x), scale=rng.uniform(0.4, 0.7) + depth / 5)
                for x in trees
            ),
            *(
                transform_layers(draw_house(palette, storey_count), x=x, y=get_ground_y(x) - 2, scale=0.6 + depth / 2.2)
                for x, storey_count in houses
            ),
            fill_shadowed(f"M{ridge}V{HEIGHT + 9}H0Z", colour, -3),
        ]
    )
