"""Fur palettes and facial features shared by all animal portraits."""

from typing import NamedTuple

from media.art.svg import (
    BLUSH,
    INK,
    PAPER,
    draw_circle,
    draw_flower,
    fill_path,
    make_ellipse,
    mirror_layers,
    mix_colours,
    stroke_path,
    transform_layers,
)


class FurPalette(NamedTuple):
    fur: str
    light: str
    dark: str


def make_fur_palette(fur: str) -> FurPalette:
    return FurPalette(fur, mix_colours(fur, "#fffaf0", 0.78), mix_colours(fur, INK, 0.55))


def draw_eyes(x: float, y: float, *, outlined: bool = False) -> str:
    """Draw eyes at (±x, y). `outlined` adds a light ring, for contrast on dark fur."""
    ring = fill_path(make_ellipse(0, 0, 10.5, 11.5), PAPER) if outlined else ""
    eye = ring + fill_path(make_ellipse(0, 0, 7, 8.5), INK) + draw_circle(2.2, -3.2, 2.6, "#fff")
    return transform_layers(eye, x=x, y=y) + transform_layers(eye, x=-x, y=y)


def draw_smile(y: float, width: float = 14) -> str:
    """Draw a two-lobed mouth that starts below the nose, at `y`."""
    return mirror_layers(stroke_path(f"M0 {y}V{y + 5}Q{width / 2} {y + 15} {width} {y + 6}", INK, 3))


def draw_nose(y: float, width: float, colour: str = INK) -> str:
    return fill_path(
        f"M{-width} {y}Q0 {y - 6} {width} {y}Q{width} {y + 7} 0 {y + 11}Q{-width} {y + 7} {-width} {y}", colour
    )


def draw_cheeks(x: float, y: float, colour: str = BLUSH) -> str:
    return mirror_layers(draw_flower(x, y, 9, colour, PAPER))
