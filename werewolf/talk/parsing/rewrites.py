"""Applies the rules of rewrites.toml."""

import re
import tomllib
from functools import partial
from pathlib import Path

from werewolf.talk.parsing.patterns import Rewrite, apply_rewrites, compile_pattern, compile_rewrites

RULES_BY_STAGE: dict[str, list[dict[str, str]]] = tomllib.loads(
    Path(__file__).with_name("rewrites.toml").read_text("utf-8")
)
REWRITES_BY_STAGE: dict[str, list[Rewrite]] = {
    stage: compile_rewrites(*((rule["pattern"], rule["replacement"]) for rule in rules))
    for stage, rules in RULES_BY_STAGE.items()
}
# In a run of at least 16 tokens without punctuation, a missing boundary is a greater risk than a false one.
_UNPUNCTUATED_RUN = compile_pattern("(?<![^COMMA STOP ASK]) [^COMMA STOP ASK]{16,8000}")


def rewrite_tokens(tokens: str) -> str:
    for stage, rewrites in REWRITES_BY_STAGE.items():
        if stage == "dictation_boundaries":
            tokens = _UNPUNCTUATED_RUN.sub(partial(_rewrite_match, rewrites=rewrites), tokens)
        else:
            tokens = apply_rewrites(tokens, rewrites)
    return tokens


def _rewrite_match(match: re.Match[str], rewrites: list[Rewrite]) -> str:
    return apply_rewrites(match[0], rewrites)
