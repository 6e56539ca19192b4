"""Each role and the card back, as a square emblem and as a framed card."""

from typing import NamedTuple

from media.art.faces import draw_nose
from media.art.portraits import SQUARE_VIEW_BOX
from media.art.scenery import draw_pine
from media.art.svg import (
    BLUSH,
    DUSK,
    GOLD,
    INK,
    JADE,
    NIGHT,
    PAPER,
    RED,
    draw_circle,
    draw_crescent,
    draw_flower,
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

SKIN = "#f6d5ac"
CLOAK = mirror_path("M0 30L34 36C70 52 90 110 98 200L0 200")
FACE = mirror_path("M0 -44C26 -44 38 -26 38 -2C38 26 18 46 0 46")


class WolfPalette(NamedTuple):
    fur: str
    light: str
    body: str
    ruff: str
    iris: str


GREY_WOLF = WolfPalette("#2d2c4c", "#c9c8dc", "#201f3a", "#6f6e94", GOLD)
BLACK_WOLF = WolfPalette("#241c30", "#d9b98a", "#171222", "#6a4a5c", "#ff7a50")
WHITE_WOLF = WolfPalette("#f4f3fa", "#c4cce4", "#aab4d4", "#dfe3f2", RED)


def draw_wolf(palette: WolfPalette = GREY_WOLF) -> list[str]:
    fur, light, body, ruff, iris = palette
    return [
        fill_shadowed(mirror_path("M0 20L58 24L86 66L72 66L100 112L86 110L108 200L0 200"), body),
        fill_shadowed(mirror_path("M0 60L46 56L50 92L38 86L36 124L22 112L16 148L8 138L0 168"), ruff),
        mirror_layers(
            fill_shadowed("M16 -52Q34 -92 62 -112Q78 -66 60 -22Z", fur), fill_path("M34 -54L57 -90Q64 -62 55 -38Z", RED)
        ),
        fill_shadowed(mirror_path("M0 -62Q44 -62 62 -30L84 -8L72 -5L94 22L76 22L84 48L62 44L60 66L36 60L0 92"), fur),
        fill_path(mirror_path("M0 30L20 6Q44 16 68 0L62 14L76 30L58 30L60 48L40 46L26 68L0 88"), light),
        fill_shadowed(mirror_path("M0 44L27 38Q26 70 0 84"), "#8c2430", 2),
        mirror_layers(fill_path("M14 46L25 42L20 68Z", "#fff"), fill_path("M2 50L12 48L7 58Z", "#fff")),
        fill_shadowed(mirror_path("M0 -40L10 -14Q14 10 28 30Q30 50 0 52"), ruff),
        draw_nose(28, 14),
        mirror_layers(
            fill_path("M15 -4L52 -26Q50 4 15 -4Z", iris),
            fill_path(make_ellipse(35, -9, 3.4, 7), INK),
            stroke_path("M12 -4L56 -30", INK, 5),
        ),
    ]


def draw_wolf_king() -> list[str]:
    crown = mirror_path("M0 -114L15 -80L40 -102L34 -50Q16 -56 0 -56")
    return [
        *draw_wolf(BLACK_WOLF),
        _draw_royal_cape("#b8303a", PAPER, GOLD),
        fill_shadowed(crown, GOLD) + stroke_path("M-33 -61Q0 -70 33 -61", "#b9802e", 3),
        mirror_layers(draw_circle(40, -102, 5, PAPER)) + draw_circle(0, -114, 5, PAPER),
        fill_path("M0 -92L7 -81L0 -70L-7 -81Z", RED),
    ]


def draw_white_wolf_king() -> list[str]:
    ice = "#6cc4ec"
    crown = mirror_path("M0 -122L10 -80L22 -104L26 -74L42 -90L34 -50Q16 -56 0 -56")
    return [
        *draw_wolf(WHITE_WOLF),
        _draw_royal_cape("#2c3c8c", ice, PAPER),
        fill_shadowed(crown, ice) + draw_star(0, -73, 11, PAPER),
        mirror_layers(fill_path("M50 4L72 12L52 12ZM44 18L62 30L44 26Z", RED)),
    ]


def _draw_royal_cape(colour: str, trim_colour: str, clasp_colour: str) -> str:
    return mirror_layers(
        stroke_path("M0 132Q28 132 50 108", clasp_colour, 4),
        fill_shadowed("M56 78L88 62Q118 110 122 200H36Q58 140 56 78Z", colour),
        stroke_path("M58 82Q58 140 38 200", trim_colour, 9),
        fill_shadowed(make_rosette(55, 104, 9, 13, 8), clasp_colour, 2),
    )


def draw_seer() -> list[str]:
    robe = "#3b2f86"
    return [
        fill_shadowed(CLOAK, robe),
        fill_shadowed(mirror_path("M0 -104C34 -84 66 -50 68 4Q68 48 0 76"), "#5747b4"),
        fill_path(mirror_path("M0 -76C28 -62 52 -36 52 4Q50 40 0 62"), INK),
        stroke_path(mirror_path("M0 -76C28 -62 52 -36 52 4Q50 40 0 62"), GOLD, 3),
        fill_shadowed(FACE, SKIN),
        mirror_layers(fill_shadowed("M0 -56C34 -54 50 -20 42 34L34 52Q38 -22 0 -56Z", PAPER, 2)),
        mirror_layers(stroke_path("M9 6Q18 14 28 5", INK, 3), draw_circle(23, 21, 5, BLUSH))
        + stroke_path("M-6 30Q0 34 6 30", RED),
        fill_path("M-15 -19Q0 -35 15 -19Q0 -5 -15 -19Z", robe) + draw_circle(0, -20, 5, GOLD),
        mirror_layers(draw_star(62, 86, 7), draw_star(76, 140, 6)),
        fill_shadowed(make_starburst(0, 98, 42, 52, 16), "#8f86e0") + fill_shadowed(make_ellipse(0, 98, 38), "#bfeef0"),
        draw_circle(0, 98, 27, "#e9fcf8") + draw_star(0, 98, 22, "#5747b4"),
        mirror_layers(fill_shadowed("M12 140Q34 132 42 100Q54 104 50 128Q44 150 22 154Z", SKIN, 2)),
    ]


def draw_witch() -> list[str]:
    hat = "#2a2148"
    return [
        fill_shadowed(mirror_path("M0 -44L44 -36C66 -6 50 10 68 36C78 60 56 76 36 74L0 60"), "#d8642f"),
        fill_shadowed(CLOAK, hat),
        fill_shadowed(mirror_path("M0 40L14 40L26 52L0 84"), SKIN, 2) + fill_shadowed(FACE, SKIN),
        fill_shadowed("M-42 -30H42L40 4Q26 -8 14 -24Q-10 -6 -40 -4Z", "#d8642f", 2),
        mirror_layers(
            fill_path("M9 8Q18 -4 32 2Q24 15 9 8Z", INK), draw_circle(21, 4, 2, "#fff"), draw_circle(24, 21, 5, BLUSH)
        ),
        fill_path("M-9 28Q0 31 11 25Q4 40 -9 28Z", RED),
        fill_shadowed("M-40 -38Q-26 -84 2 -112Q34 -122 62 -92Q40 -98 26 -90Q30 -62 42 -38Z", hat),
        fill_path("M-35 -54Q0 -46 36 -54L42 -38H-40Z", JADE) + draw_crescent(2, -74, 11),
        fill_shadowed("M-92 -22Q-50 -46 0 -42Q52 -48 92 -30Q50 -16 0 -21Q-50 -14 -92 -22Z", hat),
        transform_layers(
            _draw_bottle("#62dca4"),
            draw_star(0, 6, 11, PAPER),
            fill_shadowed(make_ellipse(0, 31, 14, 8), SKIN, 2),
            x=-50,
            y=92,
            rotation=-12,
        ),
        transform_layers(
            _draw_bottle("#c05ad0"),
            stroke_path("M-7 0L7 14M7 0L-7 14", INK, 4),
            fill_shadowed(make_ellipse(0, 31, 14, 8), SKIN, 2),
            x=50,
            y=92,
            rotation=12,
        ),
    ]


def _draw_bottle(potion_colour: str) -> str:
    glass = fill_shadowed(mirror_path("M0 -36L9 -36L8 -20C34 -8 30 30 0 30"), PAPER)
    return (
        fill_path("M-6 -45H6V-34H-6Z", "#b98d3e")
        + glass
        + fill_path(mirror_path("M0 -7L17 -7C28 8 19 26 0 26"), potion_colour)
    )


def draw_hunter() -> list[str]:
    green, beard = "#2f5a3c", "#6e3f28"
    gun = fill_shadowed("M-5 -130H5V20H-5Z", "#3a3a52") + fill_shadowed("M-8 -30H8L9 40L18 96H-12L-8 40Z", "#8a5230")
    return [
        fill_shadowed(CLOAK, green)
        + stroke_path("M-50 62L50 190", "#4a2c1e", 14)
        + stroke_path("M-22 88l-11 9M-12 101l-11 9", GOLD, 6),
        fill_shadowed(mirror_path("M0 30L44 26L66 50L54 54L60 70L42 68L40 84L24 76L0 92"), "#e2cfa6"),
        fill_shadowed(FACE, SKIN),
        fill_shadowed(mirror_path("M0 16Q24 12 33 -8L41 -10C48 30 26 62 0 74"), beard),
        mirror_layers(fill_shadowed("M0 14Q18 10 28 28Q10 32 0 22Z", "#93573a", 2)) + stroke_path("M-6 37H6", SKIN, 3),
        mirror_layers(draw_circle(17, -5, 4.5, INK), stroke_path("M8 -13L28 -18", beard, 5))
        + fill_path(make_ellipse(0, 9, 7, 8), "#e8a884"),
        fill_shadowed("M-30 -52Q-66 -72 -64 -112Q-28 -96 -22 -54Z", RED) + stroke_path("M-26 -52L-56 -98", PAPER, 2),
        fill_shadowed("M-40 -34L-28 -80Q0 -70 26 -84L42 -34Z", "#4a2c1e") + fill_path("M-37 -50H38L42 -36H-40Z", GOLD),
        fill_shadowed("M-72 -36Q0 -46 72 -40Q50 -20 0 -25Q-50 -18 -72 -36Z", "#38211a"),
        transform_layers(
            gun,
            stroke_path("M-7 -20H7M-5 -92H5", GOLD, 4),
            fill_shadowed(make_ellipse(0, 34, 14, 12), SKIN, 2),
            x=68,
            y=70,
            rotation=9,
        ),
    ]


def draw_villager() -> list[str]:
    lantern = (
        fill_path(make_starburst(0, 0, 32, 42, 14), GOLD)
        + fill_shadowed(make_ellipse(0, 0, 27, 24), RED)
        + stroke_path(make_ellipse(0, 0, 12, 23) + "M0 -23V46", GOLD, 2)
        + fill_path("M-11 -29H11V-22H-11ZM-11 22H11V29H-11Z", INK)
    )
    return [
        fill_shadowed(CLOAK, "#3f5f9c")
        + stroke_path("M-24 44L6 80", PAPER, 9)
        + fill_shadowed("M20 38L32 44L-22 116L-30 106Z", PAPER, 2),
        fill_shadowed("M-84 134Q0 146 84 134L88 152Q0 164 -88 152Z", "#e6c377"),
        mirror_layers(draw_circle(39, 4, 8, SKIN)) + fill_shadowed(FACE, SKIN),
        fill_path("M-40 -32H40L38 -2L28 -18L12 -12L4 -20L-14 -12L-28 -18L-38 -2Z", INK),
        mirror_layers(fill_path(make_ellipse(16, 3, 4.5, 5.5), INK), draw_circle(25, 18, 6, BLUSH))
        + fill_path("M-11 22H11C9 37 -9 37 -11 22Z", "#8c2430"),
        fill_shadowed(mirror_path("M0 -98Q36 -58 94 -34Q50 -20 0 -22"), "#e0b25a"),
        mirror_layers(stroke_path("M3 -88L16 -28M9 -83L42 -30M22 -71L68 -34", "#a87a30", 2)),
        stroke_path("M-10 132L64 30L68 56", "#6e3f28", 4.5) + fill_shadowed(make_ellipse(8, 108, 12), SKIN, 2),
        transform_layers(lantern, x=68, y=84),
    ]


def draw_guard() -> list[str]:
    armour, bronze = "#234a66", "#d9a441"
    shield = mirror_path("M0 48Q30 62 60 58C64 112 42 150 0 170")
    return [
        fill_shadowed(CLOAK, armour),
        mirror_layers(fill_shadowed("M36 36Q80 34 92 80L56 88Z", bronze), stroke_path("M52 56Q72 54 82 66", armour, 3)),
        fill_shadowed(mirror_path("M0 -50L46 -40Q52 4 68 30Q44 44 0 40"), armour),
        mirror_layers(draw_circle(46, -6, 3, bronze), draw_circle(50, 10, 3, bronze), draw_circle(56, 25, 3, bronze)),
        fill_shadowed(FACE, SKIN),
        mirror_layers(fill_path(make_ellipse(16, 3, 4.5, 5.5), INK), stroke_path("M8 -8L27 -11", INK, 4.5)),
        mirror_layers(draw_circle(25, 19, 5, BLUSH)) + stroke_path("M-8 27Q0 31 8 27", "#8c2430"),
        fill_shadowed("M0 -100C20 -122 54 -108 60 -70C44 -86 24 -92 0 -88Z", RED),
        fill_shadowed(mirror_path("M0 -108L5 -88C32 -82 46 -58 46 -28L0 -28"), armour),
        stroke_path("M0 -104V-36", bronze, 5),
        fill_shadowed(mirror_path("M0 -44Q26 -34 54 -42L48 -20Q22 -26 0 -16"), bronze),
        fill_shadowed(shield, bronze),
        transform_layers(fill_path(shield, "#2b8f96"), y=18, scale=0.83),
        fill_shadowed(make_rosette(0, 100, 20, 30, 8), PAPER, 2) + draw_circle(0, 100, 11, bronze),
    ]


def draw_idiot() -> list[str]:
    tunic, hair = "#e9bd4c", "#7a4428"
    blades = (
        transform_layers(fill_shadowed("M0 0V-34Q26 -26 20 -6Z", colour, 2), rotation=20 + 90 * index)
        for index, colour in enumerate([RED, PAPER, "#3f8fd0", PAPER])
    )
    head = transform_layers(
        mirror_layers(draw_circle(40, 4, 10, SKIN)) + fill_shadowed(FACE, SKIN),
        fill_shadowed(
            "M-40 -2L-56 -20L-45 -26L-56 -48L-36 -46L0 -62L36 -46L56 -50L46 -28L57 -18L40 -2"
            "L32 -22L20 -16L10 -26L-4 -17L-16 -26L-30 -18Z",
            hair,
        ),
        mirror_layers(stroke_path("M9 4Q17 -8 26 4", INK, 4), draw_circle(27, 16, 7, BLUSH)),
        fill_path("M-17 18H17C15 44 -15 44 -17 18Z", "#8c2430") + fill_path("M-9 18H-1V26H-9ZM1 18H9V26H1Z", "#fff"),
        # A hat folded from paper.
        fill_shadowed("M-40 -52L0 -108L40 -52Z", "#3f8fd0") + fill_path("M0 -108L40 -52H0Z", "#3474b4"),
        fill_shadowed("M-60 -62L-30 -56H30L60 -62L42 -36H-42Z", PAPER) + draw_flower(0, -76, 10, PAPER, GOLD),
        rotation=-11,
    )
    return [
        fill_shadowed(CLOAK, tunic),
        fill_shadowed("M-62 104L-26 98L-20 134L-56 140Z", JADE, 2),
        stroke_path("M-48 96l2 12M-36 94l2 12M-28 116l12 -2M-42 132l2 12", INK, 2.5),
        fill_shadowed(mirror_path("M0 36L36 34L52 56L30 58L24 78L8 66L0 84"), RED),
        head,
        stroke_path("M30 140L72 44", hair, 5) + fill_shadowed(make_ellipse(42, 112, 12), SKIN, 2),
        transform_layers(*blades, draw_circle(0, 0, 5, GOLD), x=72, y=44),
    ]


def draw_knight() -> list[str]:
    steel, shaded_steel = "#c4cce0", "#8590b4"
    sword = (
        fill_shadowed(mirror_path("M0 -150L9 -130L9 0L0 0"), "#f4f3fa")
        + fill_path("M0 -150L9 -130V0H0Z", shaded_steel)
        + stroke_path("M0 4V42", "#4a2c1e", 9)
        + fill_shadowed(mirror_path("M0 -5L20 -5L28 -13L28 6L0 6"), GOLD, 2)
        + draw_circle(0, 46, 7, GOLD)
        + fill_shadowed(make_ellipse(0, 23, 14, 12), steel, 2)
    )
    return [
        fill_shadowed(CLOAK, shaded_steel),
        fill_shadowed(mirror_path("M0 50L40 46L46 200L0 200"), "#2c3c8c") + draw_star(0, 108, 30),
        mirror_layers(
            fill_shadowed("M46 70Q84 62 94 104L54 106Z", steel), fill_shadowed("M34 36Q78 30 88 76L44 82Z", steel)
        ),
        fill_shadowed("M-6 -66C-14 -112 40 -128 66 -96Q84 -72 76 -36Q66 -56 58 -60L58 -46Q42 -84 8 -66Z", RED),
        fill_shadowed(mirror_path("M0 30L34 28L42 52Q20 66 0 66"), shaded_steel),
        fill_shadowed(mirror_path("M0 -76C30 -74 46 -52 46 -20L46 22Q26 46 0 54"), steel),
        fill_path("M0 -76C30 -74 46 -52 46 -20V22Q26 46 0 54Z", "#a8b2d0"),
        fill_shadowed(mirror_path("M0 -26L48 -32L48 0L11 4L7 52L0 54"), GOLD, 2) + stroke_path("M0 -74V-26", GOLD, 8),
        mirror_layers(fill_path("M5 -17L40 -22V-9L5 -5Z", INK), stroke_path("M20 15V31M31 13V24", INK, 3.5)),
        transform_layers(sword, x=-68, y=70, rotation=-6),
    ]


def draw_generic_role() -> list[str]:
    """A masked figure that suggests neither side."""
    return [
        fill_shadowed(CLOAK, "#3a3a52"),
        fill_shadowed(mirror_path("M0 -84C44 -84 62 -44 62 0Q60 50 0 74"), "#55546f"),
        fill_path(make_ellipse(0, -4, 48, 60), INK),
        fill_shadowed(mirror_path("M0 -52C28 -52 38 -30 38 -6C38 22 18 48 0 48"), PAPER),
        mirror_layers(fill_path("M7 -4Q18 -18 31 -8Q20 4 7 -4Z", INK), stroke_path("M20 8V20", GOLD, 3)),
        draw_star(0, -30, 11) + stroke_path("M-7 29H7", INK, 3),
        fill_shadowed(make_rosette(0, 92, 14, 20, 8), GOLD, 2) + draw_circle(0, 92, 7, "#3a3a52"),
    ]


def draw_card_back() -> list[str]:
    return [
        fill_shadowed(make_starburst(0, 0, 76, 96, 18), GOLD)
        + fill_shadowed(make_ellipse(0, 0, 70), DUSK)
        + stroke_path(make_ellipse(0, 0, 62), GOLD, 1.5),
        draw_crescent(-2, 2, 46) + draw_star(20, -18, 15, PAPER),
    ]


# The key in `FIGURES` that is used for a role without its own entry, such as a plug-in role.
GENERIC_ROLE = "generic"
# Role: (draw function, sky colour, moon colour).
FIGURES = {
    "wolf": (draw_wolf, "#8c2430", "#ee7a58"),
    "seer": (draw_seer, "#35307c", "#c4b8f4"),
    "witch": (draw_witch, "#1f6a5c", "#bfe8b4"),
    "hunter": (draw_hunter, "#a85a28", "#f8d690"),
    "villager": (draw_villager, "#2f6c9c", PAPER),
    "guard": (draw_guard, "#1f7f8c", "#c8f0ea"),
    "idiot": (draw_idiot, "#b8497a", "#f8c4d0"),
    "knight": (draw_knight, "#6c7a2c", "#39466c"),
    "wolf_king": (draw_wolf_king, "#5a1f5c", "#c8588c"),
    "white_wolf_king": (draw_white_wolf_king, "#2a2742", "#a82838"),
    GENERIC_ROLE: (draw_generic_role, "#5c6078", "#c9c8dc"),
    "back": (draw_card_back, "#262b5c", "#30377a"),
}


def render_role_emblem(role: str) -> str:
    return render_svg(SQUARE_VIEW_BOX, _draw_sky(role), transform_layers(*FIGURES[role][0](), scale=0.96))


def render_role_card(role: str) -> str:
    draw_figure, sky, _ = FIGURES[role]
    ground = mix_colours(sky, NIGHT, 0.8)
    if role == "back":
        corner = draw_flower(96, 172, 13, GOLD, DUSK) + draw_star(52, 140, 8) + draw_star(0, 160, 16)
        scene = (
            _draw_sky(role)
            + "".join(draw_figure())
            + mirror_layers(corner)
            + transform_layers(mirror_layers(corner), rotation=180)
        )
    else:
        trees = mirror_layers(transform_layers(draw_pine(mix_colours(sky, NIGHT, 0.55)), x=114, y=180, scale=1.9))
        scene = (
            transform_layers(_draw_sky(role), trees, *draw_figure(), y=-48)
            + mirror_layers(draw_star(104, -172, 9), draw_star(70, -186, 4, PAPER))
            + fill_shadowed("M-140 128Q-70 152 0 138T140 132V220H-140Z", ground, -3)
        )
    frame = stroke_path("M-140 -210H140V210H-140Z", ground, 16) + stroke_path(
        mirror_path("M0 -200L116 -200Q116 -186 130 -186L130 186Q116 186 116 200L0 200"), GOLD, 2
    )
    return render_svg("-140 -210 280 420", scene, frame)


def _draw_sky(role: str) -> str:
    _, sky, moon = FIGURES[role]
    return (
        fill_path("M-140 -210H140V260H-140Z", mix_colours(sky, NIGHT, 0.4))
        + fill_shadowed(make_rosette(0, 0, 150, 164, 26), mix_colours(sky, NIGHT, 0.2))
        + fill_shadowed(make_rosette(0, 0, 122, 134, 22), sky)
        + fill_shadowed(make_ellipse(0, -4, 102), moon)
    )
