"""Animal heads and hats for player portraits. The top of every head is near y = -58, so every hat fits it."""

from media.art.faces import FurPalette, draw_cheeks, draw_eyes, draw_nose, draw_smile
from media.art.svg import (
    BLUSH,
    GOLD,
    INK,
    PAPER,
    RED,
    draw_circle,
    draw_flower,
    fill_path,
    fill_shadowed,
    make_ellipse,
    make_rosette,
    make_starburst,
    mirror_layers,
    mirror_path,
    stroke_path,
    transform_layers,
)

ROUND_HEAD = mirror_path("M0 -58C44 -58 70 -28 70 12C70 50 38 68 0 68")
TUFTED_HEAD = mirror_path("M0 -58C40 -58 62 -36 66 -4L78 12L69 16L77 30L65 32C54 58 26 68 0 68")


def draw_cat(palette: FurPalette) -> list[str]:
    return [
        mirror_layers(
            fill_shadowed("M16 -54Q40 -82 66 -88Q74 -54 62 -20Z", palette.fur),
            fill_path("M34 -52L59 -74Q62 -54 57 -36Z", BLUSH),
        ),
        fill_shadowed(TUFTED_HEAD, palette.fur),
        fill_path(mirror_path("M0 -8Q10 22 40 28Q48 46 34 61Q18 68 0 68"), palette.light),
        fill_path("M-6 -57L0 -28L6 -57Z", palette.dark)
        + mirror_layers(fill_path("M12 -56L15 -34L23 -54Z", palette.dark)),
        mirror_layers(fill_path("M15 8Q24 -14 47 -4Q42 18 15 8Z", GOLD), fill_path(make_ellipse(31, 2, 4.5, 10), INK)),
        mirror_layers(stroke_path("M15 8Q24 -14 48 -5", INK, 3), stroke_path("M42 32L84 24M42 40L82 46", PAPER, 2)),
        draw_nose(24, 7, RED) + draw_smile(34),
    ]


def draw_panda(palette: FurPalette) -> list[str]:
    return [
        mirror_layers(fill_shadowed(make_ellipse(52, -50, 24), palette.dark)),
        fill_shadowed(ROUND_HEAD, PAPER),
        mirror_layers(
            transform_layers(fill_shadowed(make_ellipse(0, 0, 17, 23), palette.dark, 2), x=30, y=5, rotation=-30)
        ),
        draw_eyes(28, 2, outlined=True) + draw_cheeks(48, 36) + draw_nose(27, 10) + draw_smile(37),
    ]


def draw_tiger(palette: FurPalette) -> list[str]:
    stripes = "M66 -14L44 -8L68 -3ZM72 8L46 12L70 19Z"
    return [
        mirror_layers(fill_shadowed(make_ellipse(50, -50, 21), palette.dark), draw_circle(50, -50, 12, palette.light)),
        fill_shadowed(make_starburst(0, 14, 66, 80, 18), palette.light) + fill_shadowed(ROUND_HEAD, palette.fur),
        fill_path(mirror_path("M0 18Q20 10 34 26Q50 32 64 36Q46 68 0 68"), palette.light),
        stroke_path("M-14 -45H14M-10 -35H10M-17 -24H17M0 -45V-24", INK, 4.5) + mirror_layers(fill_path(stripes, INK)),
        draw_eyes(28, -1, outlined=True) + draw_nose(21, 10, RED) + draw_smile(32, 18),
    ]


def draw_mouse(palette: FurPalette) -> list[str]:
    return [
        mirror_layers(
            fill_shadowed(make_ellipse(60, -46, 38), palette.fur), fill_path(make_rosette(61, -46, 22, 30, 9), BLUSH)
        ),
        fill_shadowed(mirror_path("M0 -56C36 -56 58 -26 58 6C58 38 22 70 0 70"), palette.fur),
        fill_path(mirror_path("M0 16Q20 14 42 40Q20 70 0 70"), palette.light),
        draw_eyes(24, 2) + mirror_layers(stroke_path("M24 38L72 28M24 44L68 52", PAPER, 2)),
        fill_shadowed(make_ellipse(0, 34, 9, 7), RED, 2) + draw_smile(42, 11),
    ]


def draw_frog(palette: FurPalette) -> list[str]:
    return [
        fill_shadowed(mirror_path("M0 -54L20 -52C36 -66 78 -56 72 -14C90 20 74 66 0 66"), palette.fur),
        fill_path(mirror_path("M0 34Q44 34 76 14C70 50 42 66 0 66"), palette.light),
        mirror_layers(
            draw_circle(44, -22, 18, PAPER),
            draw_circle(43, -21, 11, INK),
            draw_circle(47, -25, 3.5, "#fff"),
            draw_circle(8, 8, 2.8, palette.dark),
        ),
        stroke_path("M-54 20Q0 50 54 20", INK, 4) + draw_cheeks(62, 8),
    ]


def draw_fox(palette: FurPalette) -> list[str]:
    return [
        mirror_layers(
            fill_shadowed("M14 -52Q36 -88 64 -100Q78 -58 60 -18Z", palette.fur),
            fill_path("M32 -50L58 -82Q64 -56 55 -34Z", INK),
        ),
        fill_shadowed(mirror_path("M0 -56C40 -56 58 -36 66 -8L88 14L74 18L78 30C48 42 24 70 0 70"), palette.fur),
        fill_path(mirror_path("M0 52C12 44 10 4 44 4Q66 4 88 14L74 18L78 30C48 42 24 70 0 70"), PAPER),
        mirror_layers(stroke_path("M19 4Q30 -12 44 -4", INK, 5), fill_path(make_ellipse(24, -25, 7, 4), PAPER)),
        draw_cheeks(46, 24) + draw_nose(47, 10),
    ]


def draw_penguin(palette: FurPalette) -> list[str]:
    return [
        fill_shadowed(mirror_path("M0 -62C44 -62 68 -30 68 12C68 52 38 70 0 70"), palette.dark),
        fill_shadowed(mirror_path("M0 -6C8 -48 56 -38 56 12C56 48 30 66 0 66"), PAPER, 2),
        draw_eyes(27, 4) + draw_cheeks(39, 30),
        fill_shadowed(mirror_path("M0 14Q14 14 19 24L0 42"), "#f09a38", 2),
    ]


def draw_lion(palette: FurPalette) -> list[str]:
    return [
        fill_shadowed(make_starburst(0, 0, 74, 94, 16), palette.dark)
        + fill_shadowed(make_rosette(0, 0, 66, 82, 16), RED),
        mirror_layers(fill_shadowed(make_ellipse(42, -44, 15), palette.fur), draw_circle(42, -44, 8, palette.dark)),
        fill_shadowed(mirror_path("M0 -52C36 -52 54 -28 54 6C54 42 28 64 0 64"), palette.fur),
        fill_path(
            make_ellipse(-14, 34, 19, 16) + make_ellipse(14, 34, 19, 16) + make_ellipse(0, 49, 14, 12), palette.light
        ),
        draw_eyes(24, -4) + draw_nose(19, 12) + draw_smile(30, 17),
    ]


def draw_elephant(palette: FurPalette) -> list[str]:
    return [
        mirror_layers(fill_shadowed("M36 -40C80 -80 116 -34 100 12C90 48 60 54 40 28Z", palette.fur)),
        mirror_layers(fill_path("M50 -28C78 -54 99 -24 89 6C82 32 64 36 52 20Z", BLUSH)),
        fill_shadowed(mirror_path("M0 -58C36 -58 56 -32 56 2C56 38 30 58 0 58"), palette.fur),
        mirror_layers(fill_shadowed("M18 34Q24 60 44 64Q34 48 33 30Z", PAPER, 2)),
        fill_shadowed("M-17 20C-18 70 -8 96 20 94Q38 90 36 74L22 72C18 84 10 70 17 20Z", palette.fur)
        + draw_eyes(27, -2),
        stroke_path("M-8 28H8M-8 40H7M-7 52H6", palette.dark, 3) + draw_flower(0, -28, 10, palette.light, RED),
    ]


def draw_koala(palette: FurPalette) -> list[str]:
    return [
        mirror_layers(
            fill_shadowed(make_rosette(64, -30, 33, 41, 11), palette.fur),
            fill_path(make_starburst(66, -28, 16, 25, 10), palette.light),
        ),
        fill_shadowed(mirror_path("M0 -58C40 -58 64 -28 64 12C64 48 36 68 0 68"), palette.fur),
        draw_eyes(33, 0) + draw_cheeks(43, 30),
        fill_shadowed(mirror_path("M0 -6C12 -6 17 16 17 26C17 38 8 40 0 40"), INK, 2)
        + stroke_path("M-11 50Q0 58 11 50", INK, 3),
    ]


def draw_dragon(palette: FurPalette) -> list[str]:
    return [
        fill_shadowed(make_starburst(0, 8, 60, 84, 12), GOLD),
        mirror_layers(stroke_path("M30 -48Q40 -78 64 -92M44 -74Q60 -68 74 -72", PAPER, 9)),
        fill_shadowed(mirror_path("M0 -58C36 -58 58 -36 58 -4C58 20 50 40 36 56L0 60"), palette.fur),
        mirror_layers(fill_shadowed("M10 -20Q24 -42 54 -34Q38 -18 10 -20Z", PAPER, 2))
        + draw_eyes(27, -6, outlined=True),
        fill_shadowed(mirror_path("M0 16C14 6 46 10 46 38C46 62 22 68 0 68"), palette.light),
        mirror_layers(
            draw_circle(18, 27, 4.5, palette.dark),
            stroke_path("M42 32C64 24 62 56 84 46", PAPER, 3.5),
            fill_path("M16 49H26L21 59Z", "#fff"),
        ),
        stroke_path("M-30 44Q0 56 30 44"),
    ]


def draw_duck(palette: FurPalette) -> list[str]:
    return [
        fill_shadowed("M-10 -54Q-22 -72 -12 -82Q0 -74 0 -62Q6 -80 20 -78Q18 -62 10 -54Z", palette.fur),
        fill_shadowed(mirror_path("M0 -60C38 -60 58 -34 60 -2C76 40 44 68 0 68"), palette.fur),
        draw_eyes(27, -4) + draw_cheeks(47, 22),
        fill_shadowed(mirror_path("M0 10C16 10 16 24 36 28C44 46 20 54 0 54"), "#ea7a30", 2),
        stroke_path("M-30 35Q0 46 30 35", "#9c4420", 3) + mirror_layers(draw_circle(6, 22, 2, "#9c4420")),
    ]


# (draw function, fur colours). A player's portrait is a seeded choice from this list, so any edit changes portraits.
ANIMALS = [
    (draw_cat, ["#e39a4c", "#8d90a8", "#4a4662", "#c9a27e"]),
    (draw_panda, ["#3a3655", "#a8603c"]),
    (draw_tiger, ["#ee9236", "#dcdde6", "#f0b848"]),
    (draw_mouse, ["#a5a4ba", "#c79a72", "#e2d6c2"]),
    (draw_frog, ["#7cba5a", "#4fb8a2", "#d9bc48"]),
    (draw_fox, ["#e8733a", "#dc9c3c", "#c04e3c"]),
    (draw_penguin, ["#3a4468", "#4f84c8"]),
    (draw_lion, ["#eeb552", "#e6c596"]),
    (draw_koala, ["#9a9cb4", "#b89c8c"]),
    (draw_dragon, ["#d9534a", "#3fa890", "#4f84c8"]),
    (draw_duck, ["#f4d25c", "#f5efdf"]),
    (draw_elephant, ["#9aa8c8", "#b5a0c6", "#a9b2ae"]),
]


def draw_hats(colour: str) -> list[str]:
    """Return every hat in `colour`; the first is empty. A crown is omitted because it resembles the sheriff's badge."""
    straw = fill_shadowed(mirror_path("M0 -102Q30 -70 76 -48Q40 -34 0 -34"), "#e6c377")
    weave = mirror_layers(stroke_path("M4 -92L18 -41M10 -86L44 -45", "#b98d3e", 2))
    beret = fill_shadowed("M-44 -46C-70 -74 -10 -96 30 -80C62 -68 60 -50 42 -46Q0 -56 -44 -46Z", colour)
    return [
        "",
        straw + weave,
        stroke_path("M-6 -84L-3 -95", colour, 6) + beret + draw_flower(28, -64, 8, PAPER, GOLD),
        fill_shadowed(make_ellipse(0, -94, 11), PAPER)
        + fill_shadowed(mirror_path("M0 -88C28 -88 44 -70 46 -46L0 -46"), colour)
        + fill_shadowed("M-50 -52Q0 -64 50 -52V-36Q0 -48 -50 -36Z", PAPER),
        transform_layers(
            fill_shadowed("M-26 0L-31 -48H31L26 0Z", INK) + fill_path("M-27 -6L-28 -18H28L27 -6Z", colour),
            fill_shadowed(make_ellipse(0, 0, 46, 8), INK),
            x=6,
            y=-54,
            rotation=8,
        ),
        fill_shadowed("M-30 -56Q-8 -84 10 -70Q-4 -52 -30 -56Z", GOLD)
        + draw_flower(-36, -52, 22, PAPER, GOLD)
        + draw_flower(-36, -52, 12, RED, GOLD),
        fill_shadowed(mirror_path("M0 -84C26 -84 42 -68 43 -46Q22 -42 0 -42"), colour)
        + stroke_path("M-41 -48Q0 -40 41 -48M0 -82V-46M-4 -82Q-22 -70 -24 -47M4 -82Q22 -70 24 -47", GOLD, 3)
        + fill_shadowed(make_ellipse(0, -89, 7), RED, 2),
    ]
