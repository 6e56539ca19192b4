"""One animal head for each AI personality. Player portraits use different animals."""

from media.art.faces import draw_cheeks, draw_eyes, draw_nose, draw_smile, make_fur_palette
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


def draw_wary_rabbit() -> list[str]:
    eye = (
        fill_path(make_ellipse(0, 0, 14, 15), INK)
        + fill_path(make_ellipse(0, 0, 11.5, 12.5), "#fff")
        + draw_circle(-5, 0, 6.5, INK)
    )
    return [
        fill_shadowed("M-10 -36C-4 -70 -14 -112 -36 -118C-60 -104 -54 -60 -38 -30Z", PAPER),
        fill_path("M-22 -44C-18 -66 -24 -94 -35 -102C-46 -88 -40 -62 -31 -42Z", BLUSH),
        fill_shadowed("M8 -36C6 -66 16 -96 38 -100C58 -90 52 -56 38 -30Z", PAPER),
        fill_path("M21 -44C20 -62 26 -80 37 -86C44 -74 39 -58 31 -42Z", BLUSH),
        fill_shadowed("M30 -99C56 -108 84 -84 88 -56C62 -56 42 -76 30 -99Z", "#e6dcc6"),
        fill_shadowed(mirror_path("M0 -48C34 -48 54 -24 58 6L71 20L63 24L71 36L60 38C50 62 24 70 0 70"), PAPER),
        transform_layers(eye, x=-26, y=4) + transform_layers(eye, x=26, y=4),
        stroke_path("M-40 -16Q-26 -18 -15 -26M15 -20Q28 -32 41 -22"),
        draw_cheeks(43, 35),
        draw_nose(26, 7, RED),
        stroke_path("M0 36V43M-10 49Q0 41 10 49", INK, 3),
    ]


def draw_pushy_bull() -> list[str]:
    fur, _, dark = make_fur_palette("#b8432f")
    return [
        mirror_layers(fill_shadowed("M34 -54C60 -54 72 -70 68 -98C102 -74 96 -28 44 -26Z", PAPER)),
        mirror_layers(stroke_path("M62 -54L72 -42M73 -64L84 -58", "#cdbf9f", 3)),
        mirror_layers(
            fill_shadowed("M48 -22Q78 -30 96 -8Q72 12 48 0Z", dark),
            fill_path("M58 -12Q72 -17 83 -8Q70 -1 58 -5Z", BLUSH),
        ),
        fill_shadowed(mirror_path("M0 -62C36 -62 56 -50 58 -16C58 10 50 30 42 52L0 60"), fur),
        fill_shadowed(mirror_path("M0 -72Q28 -72 38 -52L24 -54L24 -38L11 -46L0 -28"), dark),
        mirror_layers(
            fill_path("M13 -5L44 -17C46 10 18 12 13 -5Z", "#fff"),
            draw_circle(27, -4, 6.5, INK),
            stroke_path("M10 -6L47 -21", INK, 7),
        ),
        fill_shadowed(mirror_path("M0 16C30 16 52 24 52 46C52 68 26 74 0 74"), "#f2b79a"),
        mirror_layers(transform_layers(fill_path(make_ellipse(0, 0, 6, 9), INK), x=21, y=40, rotation=30)),
        stroke_path("M-11 52A16 16 0 1 0 11 52", "#a86d1c", 9) + stroke_path("M-11 52A16 16 0 1 0 11 52", GOLD, 5),
    ]


def draw_terse_bear() -> list[str]:
    fur, _, dark = make_fur_palette("#6e4834")
    return [
        mirror_layers(fill_shadowed(make_ellipse(50, -54, 24), fur), draw_circle(50, -54, 13, "#d9a877")),
        fill_shadowed(mirror_path("M0 -64C42 -64 66 -38 68 -4L78 14L71 17L78 32L68 33L70 46C50 68 24 72 0 72"), fur),
        mirror_layers(fill_path("M17 -10H45C45 9 17 9 17 -10Z", PAPER), fill_path("M24 -10H38C40 4 22 4 24 -10Z", INK)),
        mirror_layers(stroke_path("M14 -12H48", INK, 6)),
        stroke_path("M-9 -50V-40M0 -53V-36M9 -50V-40", dark),
        fill_shadowed(mirror_path("M0 4C20 4 33 24 33 42C33 58 16 63 0 63"), "#ecd0a4"),
        draw_nose(20, 14),
        stroke_path("M0 30V45M-14 46H14", INK, 4),
    ]


def draw_joking_monkey() -> list[str]:
    fur, _, dark = make_fur_palette("#8a4b2d")
    face = "#fbdcb0"
    return [
        transform_layers(
            mirror_layers(
                fill_shadowed(make_ellipse(68, 6, 23), fur),
                draw_circle(70, 6, 14, face),
                stroke_path("M76 2Q68 -2 67 9", BLUSH),
            ),
            fill_shadowed(make_ellipse(0, 4, 64, 62), fur),
            fill_shadowed(mirror_path("M0 -20C14 -44 52 -36 50 -4Q49 8 42 16C58 44 32 66 0 66"), face, 2),
            fill_path(make_ellipse(-23, -5, 7, 9), INK)
            + draw_circle(-21, -8, 2.6, "#fff")
            + stroke_path("M33 -11L16 -4L33 1", INK, 4.5),
            mirror_layers(draw_circle(5, 13, 2.6, dark)),
            fill_path("M-30 24Q0 32 30 24C28 64 -28 64 -30 24Z", INK),
            fill_path("M-25 27Q0 34 25 27L23 35Q0 41 -23 35Z", "#fff"),
            fill_path("M-14 51Q0 39 14 51Q0 58 -14 51Z", RED),
            fill_shadowed("M-44 -46C-50 -66 -62 -72 -78 -66C-64 -100 -18 -92 0 -52Z", RED),
            fill_shadowed("M44 -46C50 -66 62 -72 78 -66C64 -100 18 -92 0 -52Z", RED),
            fill_shadowed("M-22 -52Q-16 -88 0 -102Q16 -88 22 -52Z", "#3f4f9c"),
            fill_shadowed("M-48 -48Q0 -70 48 -48L46 -36Q0 -56 -46 -36Z", PAPER),
            mirror_layers(fill_shadowed(make_ellipse(79, -62, 7), PAPER, 2))
            + fill_shadowed(make_ellipse(0, -103, 7), PAPER, 2),
            y=4,
            rotation=-9,
        )
    ]


def draw_analytical_owl() -> list[str]:
    fur, light, dark = make_fur_palette("#a9794c")
    return [
        fill_shadowed(mirror_path("M0 -60Q30 -62 46 -68L74 -90Q78 -62 66 -44C88 0 72 68 0 72"), fur),
        mirror_layers(fill_shadowed(make_rosette(33, -4, 36, 44, 14), light, 2)),
        fill_shadowed(mirror_path("M0 -54Q36 -56 68 -80Q56 -46 26 -38Q8 -30 0 -10"), dark),
        mirror_layers(
            draw_circle(33, -2, 19, GOLD), draw_circle(32, -1, 11, INK), stroke_path(make_ellipse(33, -2, 26), INK, 4.5)
        ),
        draw_circle(36, -5, 3.5, "#fff")
        + draw_circle(-28, -5, 3.5, "#fff")
        + stroke_path("M-8 -6Q0 -12 8 -6", INK, 4.5),
        fill_shadowed(mirror_path("M0 8Q11 10 11 20L0 42"), "#e8873a", 2),
        mirror_layers(stroke_path("M6 50Q14 60 22 50M28 45Q36 54 43 43", light, 3)),
    ]


def draw_emotional_deer() -> list[str]:
    fur, light, _ = make_fur_palette("#d98a4a")
    eye = fill_path(make_ellipse(0, 0, 11, 13), INK) + draw_circle(3, -5, 4.4, "#fff") + draw_circle(-4, 5, 2.2, "#fff")
    return [
        mirror_layers(stroke_path("M20 -46Q26 -78 52 -98M27 -67Q14 -80 16 -100M36 -82Q52 -74 68 -80", PAPER, 8)),
        mirror_layers(
            fill_shadowed("M40 -36Q70 -62 100 -46Q88 -6 46 -10Z", fur),
            fill_path("M54 -26Q70 -46 88 -41Q78 -20 54 -20Z", BLUSH),
        ),
        fill_shadowed(mirror_path("M0 -56C36 -56 56 -32 56 0C56 34 26 72 0 72"), fur),
        fill_path(mirror_path("M0 30C12 28 6 -14 30 -14Q52 -12 53 16C46 42 22 72 0 72"), light),
        mirror_layers(draw_circle(11, -36, 3.5, light), draw_circle(24, -42, 3, light)) + draw_circle(0, -45, 4, light),
        transform_layers(eye, x=28, y=8)
        + transform_layers(eye, x=-28, y=8)
        + mirror_layers(stroke_path("M14 -22Q26 -14 42 -14", INK, 3)),
        fill_shadowed("M38 22C50 38 48 48 38 48C28 48 27 38 38 22Z", "#5db4ea", 2),
        draw_nose(41, 9),
        stroke_path("M-8 61Q0 54 8 61", INK, 3),
        draw_flower(-42, -44, 15, PAPER, RED),
    ]


def draw_evasive_raccoon() -> list[str]:
    fur, light, _ = make_fur_palette("#9697ad")
    eye = fill_path("M-14 -4H14C14 13 -14 13 -14 -4Z", "#fff") + fill_path("M1 -4H13C14 9 1 9 1 -4Z", INK)
    return [
        mirror_layers(
            fill_shadowed("M22 -52Q40 -86 64 -84Q76 -58 60 -26Z", light),
            fill_path("M34 -50Q44 -72 58 -73Q64 -56 55 -38Z", INK),
        ),
        fill_shadowed(mirror_path("M0 -58C40 -58 60 -36 68 -8L90 18L76 21L82 34C56 46 30 68 0 68"), fur),
        fill_path(mirror_path("M0 -8C16 -42 54 -36 66 -2L79 20L70 22L73 34C52 46 28 68 0 68"), light),
        fill_shadowed(mirror_path("M0 0C24 -26 52 -18 68 20Q44 36 20 18L0 12"), "#2a2742", 2),
        fill_path(mirror_path("M0 -54L9 -40L5 26L0 26"), "#55546f"),
        transform_layers(eye, x=-33, y=2) + transform_layers(eye, x=33, y=2),
        draw_nose(28, 10),
        stroke_path("M-8 50Q10 54 20 42", INK, 3.5),
    ]


def draw_earnest_dog() -> list[str]:
    fur, light, dark = make_fur_palette("#e0a552")
    return [
        fill_shadowed(mirror_path("M0 -64C38 -64 56 -42 58 -6C62 40 36 68 0 68"), fur),
        fill_path(mirror_path("M0 -60Q10 -56 9 -22Q10 2 28 14C48 36 30 68 0 68"), light),
        mirror_layers(fill_shadowed("M30 -60C62 -72 90 -34 90 8C90 40 62 42 58 14C54 -16 48 -44 30 -60Z", dark)),
        draw_eyes(27, -8),
        mirror_layers(fill_path(make_ellipse(25, -30, 8, 5), light)),
        fill_shadowed("M-10 39H10V52C10 66 -10 66 -10 52Z", RED, 2),
        draw_nose(17, 13),
        draw_smile(28, 21),
    ]


def draw_team_minded_sheep() -> list[str]:
    face = "#4a3d5c"
    return [
        fill_shadowed(make_rosette(0, -4, 72, 90, 13), PAPER),
        mirror_layers(
            fill_shadowed("M36 -14Q72 -20 94 6Q64 24 38 6Z", face), fill_path("M52 -4Q68 -6 80 5Q64 10 52 2Z", BLUSH)
        ),
        fill_shadowed(mirror_path("M0 -40C30 -40 45 -24 45 4C45 40 26 66 0 66"), face),
        fill_shadowed(make_ellipse(-28, -38, 18) + make_ellipse(28, -38, 18) + make_ellipse(0, -36, 21), PAPER),
        mirror_layers(stroke_path("M34 -58Q46 -62 48 -50Q46 -44 41 -48M6 -62Q14 -70 20 -62", "#cdbf9f", 3)),
        mirror_layers(stroke_path("M12 10Q21 -4 31 10", PAPER, 4.5), draw_circle(30, 27, 6.5, BLUSH)),
        draw_nose(29, 7, BLUSH),
        stroke_path("M-13 46Q0 58 13 46", PAPER, 3.5),
        fill_shadowed(make_starburst(0, 90, 9, 15, 8), GOLD, 2),
    ]


def draw_veteran_walrus() -> list[str]:
    fur, _, dark = make_fur_palette("#a87c68")
    return [
        fill_shadowed(mirror_path("M0 -60C40 -60 58 -36 62 -6C84 34 62 70 0 70"), fur),
        mirror_layers(fill_shadowed("M14 36Q14 80 28 104Q36 72 34 34Z", "#fffaf0", 2)),
        fill_shadowed(mirror_path("M0 8C30 -2 60 14 62 46L52 40L48 54L38 46L30 57L22 46L12 52L0 38"), "#e6dcc6"),
        mirror_layers(stroke_path("M16 26L20 37M30 22L36 36M42 22L50 32", "#b5a684", 2.5)),
        draw_nose(8, 12),
        mirror_layers(fill_path("M20 -14H40C40 1 20 1 20 -14Z", INK), stroke_path("M46 -8L54 -10M46 -2L53 1", dark, 2)),
        fill_shadowed("M-14 -22Q-34 -32 -52 -14Q-32 -12 -14 -15Z", PAPER, 2),
        fill_shadowed("M14 -24Q30 -42 52 -26Q32 -24 14 -17Z", PAPER, 2),
        fill_shadowed("M-54 -46C-78 -76 -24 -96 20 -90C64 -84 72 -60 54 -46Z", "#3a3a52"),
        stroke_path("M0 -88Q-26 -78 -34 -56M4 -88Q30 -78 36 -56", "#6f6e94", 2.5) + draw_circle(2, -91, 5, GOLD),
        fill_shadowed("M-58 -48Q0 -66 58 -48Q0 -30 -58 -48Z", "#2a2742"),
    ]


def draw_novice_hedgehog() -> list[str]:
    face = "#fbdcb0"
    notebook = transform_layers(
        fill_shadowed(mirror_path("M0 2L44 -8L44 42L0 50"), RED),
        fill_path(mirror_path("M0 2Q18 -14 39 -12L39 34Q18 32 0 44"), "#fffaf0"),
        mirror_layers(stroke_path("M8 8L31 0M8 19L31 11M8 30L24 24", "#8590b4", 2.5)),
        stroke_path("M0 3V43", "#cdbf9f", 2) + mirror_layers(fill_shadowed(make_ellipse(44, 18, 8, 10), face, 2)),
        y=74,
    )
    return [
        fill_shadowed(make_starburst(0, -8, 72, 94, 18), "#5c3a2c"),
        fill_shadowed(make_starburst(0, -4, 58, 76, 15), "#93603c", 2),
        mirror_layers(fill_shadowed(make_ellipse(48, -30, 14), face, 2), draw_circle(49, -31, 7, BLUSH)),
        fill_shadowed(mirror_path("M0 -22C12 -52 56 -40 58 8C58 44 28 62 0 62"), face),
        draw_eyes(25, 6) + mirror_layers(stroke_path("M17 -15Q26 -17 34 -10", "#93603c", 3)),
        draw_cheeks(40, 29) + draw_nose(23, 8),
        fill_path(make_ellipse(0, 45, 5, 6), "#8c2430"),
        notebook,
    ]


def draw_poetic_crane() -> list[str]:
    blossoms = "".join(
        draw_flower(x, y, radius, "#f8b4c4", RED) for x, y, radius in [(62, 42, 13), (88, 14, 11), (66, -8, 9)]
    )
    return [
        fill_shadowed(mirror_path("M0 0L30 4Q18 40 30 66L20 62L14 78L6 70L0 84"), "#2a2742"),
        mirror_layers(fill_shadowed("M34 -56Q60 -58 78 -44L64 -38L76 -24L60 -22L66 -6L38 0Z", "#dfe3f2")),
        fill_shadowed(mirror_path("M0 -84C34 -84 52 -58 52 -28C52 4 26 26 0 28"), "#fffaf0"),
        fill_shadowed(mirror_path("M0 -88C16 -88 26 -80 28 -72Q16 -54 0 -52"), RED, 2),
        mirror_layers(
            stroke_path("M14 -26Q26 -14 40 -28", INK, 4),
            stroke_path("M25 -20L24 -14M34 -22L37 -17", INK, 2.5),
            draw_circle(32, -4, 6, BLUSH),
        ),
        stroke_path("M-22 34Q24 34 62 42M44 38Q70 30 88 14M68 28L66 -8", "#5c3a2c", 4) + blossoms,
        fill_shadowed(mirror_path("M0 -18Q12 -14 13 0L0 62"), "#e0a040", 2) + stroke_path("M0 -8V50", "#a86d1c", 2),
    ]


# Personality: (draw function, sky colour, clothes colour). The index selects the garment, so append new entries.
PERSONALITY_PORTRAITS = {
    "wary": (draw_wary_rabbit, "#2b7f86", "#e08a3c"),
    "pushy": (draw_pushy_bull, "#e39a3b", "#2a2742"),
    "terse": (draw_terse_bear, "#7c9cc0", "#2f5a4c"),
    "joking": (draw_joking_monkey, "#e9bd4c", "#c8433c"),
    "analytical": (draw_analytical_owl, "#2c3c8c", "#3d8f7c"),
    "emotional": (draw_emotional_deer, "#b8497a", "#3f4f9c"),
    "evasive": (draw_evasive_raccoon, "#5e3c96", "#2a2742"),
    "earnest": (draw_earnest_dog, "#3d8a4e", "#c8433c"),
    "team-minded": (draw_team_minded_sheep, "#cf5244", "#2b7f86"),
    "veteran": (draw_veteran_walrus, "#3478c0", "#7a2f52"),
    "novice": (draw_novice_hedgehog, "#8fb84c", "#3f8fd0"),
    "poetic": (draw_poetic_crane, "#7f74cc", "#1f5a52"),
}
