"""One plain sentence for each claim."""

from werewolf.rules import Claim
from werewolf.rules.text import get_role_name

_PHRASES = {
    "en": {
        "role": "I am the {role}.",
        "villager": "I am a villager.",
        "check_wolf": "I checked seat {target}: a wolf.",
        "check_good": "I checked seat {target}: good.",
        "saved": "I saved seat {target}.",
        "poisoned": "I poisoned seat {target}.",
        "protected": "I protected seat {target}.",
        "trust": "I trust seat {target}.",
        "suspect": "I suspect seat {target}.",
        "vote": "I will vote for seat {target}.",
        "kill": "Let's kill seat {target} tonight.",
        "nothing": "I have nothing to go on yet.",
    },
    "zh": {
        "role": "我是{role}。",
        "villager": "我是村民。",
        "check_wolf": "我验了{target}号，是查杀。",
        "check_good": "我验了{target}号，是金水。",
        "saved": "我救了{target}号。",
        "poisoned": "我毒了{target}号。",
        "protected": "我守了{target}号。",
        "trust": "我相信{target}号。",
        "suspect": "我怀疑{target}号。",
        "vote": "今天我投{target}号。",
        "kill": "今晚刀{target}号。",
        "nothing": "我暂时没有信息，先听后面的发言。",
    },
}


def format_speech(claims: list[Claim], language: str) -> str:
    sentences = [_format_claim(claim, language) for claim in claims] or [_PHRASES[language]["nothing"]]
    return (" " if language == "en" else "").join(sentences)


def format_kill_proposal(target: int, language: str) -> str:
    return _PHRASES[language]["kill"].format(target=target)


def _format_claim(claim: Claim, language: str) -> str:
    phrases = _PHRASES[language]
    if claim["kind"] == "role":
        return phrases.get(claim["role"], phrases["role"]).format(role=get_role_name(claim["role"], language).lower())
    key = ("check_wolf" if claim["wolf"] else "check_good") if claim["kind"] == "check" else claim["kind"]
    return phrases[key].format(target=claim["target"])
