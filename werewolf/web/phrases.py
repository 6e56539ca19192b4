"""Preset phrases for the speech editor. They are keyed by the game's language, which may differ from the page's."""

from werewolf.rules import Board

PHRASES = {
    "en": {
        "about_me": {
            "villager": "I am a villager.",
            "seer": "I am the seer.",
            "witch": "I am the witch.",
            "hunter": "I am the hunter.",
            "guard": "I am the guard.",
            "idiot": "I am the idiot.",
            "knight": "I am the knight.",
            "listen": "I want to hear more first.",
        },
        "about_seat": {
            "suspect": "I suspect seat %(seat)s.",
            "trust": "I trust seat %(seat)s.",
            "vote": "I will vote for seat %(seat)s.",
            "wolf": "I checked seat %(seat)s: wolf.",
            "good": "I checked seat %(seat)s: good.",
            "saved": "I saved seat %(seat)s.",
            "poisoned": "I poisoned seat %(seat)s.",
            "protected": "I protected seat %(seat)s.",
        },
    },
    "zh": {
        "about_me": {
            "villager": "我是村民。",
            "seer": "我是预言家。",
            "witch": "我是女巫。",
            "hunter": "我是猎人。",
            "guard": "我是守卫。",
            "idiot": "我是白痴。",
            "knight": "我是骑士。",
            "listen": "我先听听发言。",
        },
        "about_seat": {
            "suspect": "我怀疑%(seat)s号。",
            "trust": "我相信%(seat)s号。",
            "vote": "我这票投%(seat)s号。",
            "wolf": "我验了%(seat)s号，查杀。",
            "good": "我验了%(seat)s号，金水。",
            "saved": "我救了%(seat)s号。",
            "poisoned": "我毒了%(seat)s号。",
            "protected": "我守了%(seat)s号。",
        },
    },
}


def get_board_phrases(board: Board, language: str) -> dict[str, dict[str, str]]:
    """Return the phrases whose claims are valid on `board`."""
    valid_keys = {"listen", *board.counts, *board.claim_kinds} - {"wolf"}
    if "check" in board.claim_kinds:
        valid_keys |= {"wolf", "good"}
    return {
        group: {key: phrase for key, phrase in phrases.items() if key in valid_keys}
        for group, phrases in PHRASES[language].items()
    }
