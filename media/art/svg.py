"""SVG primitives and the shared palette.

`make_*` and `mirror_path` return path data; `draw_*`, `fill_*` and `stroke_*` return elements. Figures are centred on
x = 0, so that one half can be mirrored.
"""

import math
import re

INK = "#1a1730"
NIGHT = "#12142b"
DUSK = "#1d2142"
GOLD = "#f0c36a"
PAPER = "#f5efdf"
RED = "#d9534a"
JADE = "#5fb89a"
BLUSH = "#ee8f86"


def render_svg(view_box: str, *layers: str) -> str:
    width, height = view_box.split()[2:]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" width="{width}" height="{height}" '
        f'stroke-linecap="round" stroke-linejoin="round">{"".join(layers)}</svg>'
    )


def mirror_path(half_path: str) -> str:
    """Close `half_path` (absolute M, L, Q and C commands only) with its reflection in x = 0, as a single path."""
    commands = re.findall("[LQC]", half_path)
    numbers = [float(number) for number in re.findall(r"-?[\d.]+", half_path)]
    points = [f"{-x:g} {y:g}" for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    mirrored = f"L{points.pop()}"
    for command in reversed(commands):
        mirrored += command + " ".join(points.pop() for _ in range("LQC".index(command) + 1))
    return f"{half_path}{mirrored}Z"


def fill_path(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def fill_shadowed(path: str, colour: str, shadow_offset: float = 3.5) -> str:
    """Fill `path` above an offset dark copy. An SVG drop-shadow filter renders blurred on phones."""
    shadow = f'<path d="{path}" fill="#0a0820" opacity=".28" transform="translate(0 {shadow_offset})"/>'
    return shadow + fill_path(path, colour)


def stroke_path(path: str, colour: str = INK, width: float = 3.5) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def make_ellipse(x: float, y: float, radius_x: float, radius_y: float = 0) -> str:
    """Return the path of an ellipse, or of a circle if `radius_y` is omitted."""
    arc = f"a{radius_x:g} {radius_y or radius_x:g} 0 1 0"
    return f"M{x - radius_x:g} {y:g}{arc} {2 * radius_x:g} 0{arc} {-2 * radius_x:g} 0Z"


def draw_circle(x: float, y: float, radius: float, colour: str) -> str:
    return fill_path(make_ellipse(x, y, radius), colour)


def make_rosette(x: float, y: float, inner_radius: float, outer_radius: float, petal_count: int) -> str:
    """Return a scalloped path. With `outer_radius` < `inner_radius` it is a star with concave sides."""
    points = _list_ring_points(x, y, inner_radius, outer_radius, petal_count)
    return (
        f"M{points[0]}"
        + "".join(f"Q{points[index]} {points[index + 1]}" for index in range(1, 2 * petal_count, 2))
        + "Z"
    )


def make_starburst(x: float, y: float, inner_radius: float, outer_radius: float, tooth_count: int) -> str:
    """Return a saw-toothed circular path."""
    return "M" + "L".join(_list_ring_points(x, y, outer_radius, inner_radius, tooth_count)) + "Z"


def _list_ring_points(x: float, y: float, even_radius: float, odd_radius: float, count: int) -> list[str]:
    steps = ((odd_radius if index % 2 else even_radius, math.pi * index / count) for index in range(2 * count + 1))
    return [f"{x + radius * math.sin(angle):.1f} {y - radius * math.cos(angle):.1f}" for radius, angle in steps]


def draw_star(x: float, y: float, radius: float, colour: str = GOLD) -> str:
    return fill_path(make_rosette(x, y, radius, radius / 6, 4), colour)


def draw_flower(x: float, y: float, radius: float, colour: str, centre_colour: str) -> str:
    angles = (math.tau * petal / 5 for petal in range(5))
    petals = "".join(make_ellipse(round(6 * math.sin(angle), 1), round(-6 * math.cos(angle), 1), 4) for angle in angles)
    return transform_layers(fill_path(petals, colour), draw_circle(0, 0, 3, centre_colour), x=x, y=y, scale=radius / 10)


def draw_crescent(x: float, y: float, radius: float, colour: str = GOLD) -> str:
    return transform_layers(
        fill_shadowed("M5 -19A20 20 0 1 0 19 7A16 16 0 0 1 5 -19Z", colour, 2), x=x, y=y, scale=radius / 20
    )


def transform_layers(*layers: str, x: float = 0, y: float = 0, scale: float = 1, rotation: float = 0) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})scale({scale:.2f})rotate({rotation:.0f})">{"".join(layers)}</g>'


def mirror_layers(*layers: str) -> str:
    """Return `layers` followed by their reflection in x = 0."""
    markup = "".join(layers)
    return f'{markup}<g transform="scale(-1 1)">{markup}</g>'


def mix_colours(first: str, second: str, fraction: float) -> str:
    """Interpolate linearly between two hex colours: `fraction` 0 gives `first`, and 1 gives `second`."""
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * fraction) for start, end in channels).hex()
