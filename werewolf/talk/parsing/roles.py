"""Extracts the role that the speaker claims or denies."""

from collections.abc import Iterator, Sequence

from werewolf.talk.parsing.lexicon import ROLE_BY_TOKEN, TOKEN, list_seats
from werewolf.talk.parsing.patterns import compile_pattern, compile_patterns, search_patterns
from werewolf.talk.parsing.segmentation import Clause, Mood, find_third_person_antecedent
from werewolf.talk.parsing.statement import Statement

_ROLE = "REAL? (?P<role>ROLE) (?!OF ANY|OR|UNLIKELY|REPORT $)"  # not "the seer's gold water"
_LEAD = "(?:^ [TODAY X AND THEN JUST GOOD TO]{0,6}|TO (?=ME MODAL CLAIM)|[SAY TRUST WE] DONE?|ME THINK)"
_ANY_ROLE = compile_pattern("ROLE")
_CLAIMS = compile_patterns(
    # I am the seer; 我跳女巫; I got the villager card
    f"{_LEAD} ME [OF TODAY JUST REAL HERE]{{0,3}} (?:(?<!OF) X? IS|IS|RESULT|MODAL? CLAIM DONE? (?:ME? IS|TO IS)?)"
    f"[OF DONE]? (?:IS|[@ SOMEONE AUDIENCE] OF X{{0,2}}"
    f"(?=SEER)|SOMEONE OF X{{0,2}}|AUDIENCE OF|GOOD|X{{1,3}} OF)? {_ROLE}",
    f"(?<![PAST NOT THINK]) ME JUST? IS {_ROLE} $",
    f"^ X{{0,3}} ME JUST? {_ROLE}",  # 我预言家
    f"^ X{{0,3}} {_ROLE} (?:HERE|JUST? IS ME (?!OF))",  # seer here; 真预言家是我
    "CLAIM ME (?!VILLAGER) (?P<role>ROLE) OF X",  # 穿我预言家的衣服
    f"[GIVE TRUST VOTE SUSPECT CLAIM WE FOLLOW MAKE BA] ME (?!VILLAGER) {_ROLE}",  # 给我真预言家发金水
    f"^ X{{0,3}} ME JUST? IS (?:[^ME ROLE NOT WOLF GET]{{1,9}} OF [X ME]?|GOOD|X{{1,2}} (?=VILLAGER)) {_ROLE} $",
)
_SUBJECTLESS_CLAIM = compile_pattern(f"^ X{{0,2}} CLAIM {_ROLE} $")  # hard claiming hunter
_DENIAL = compile_pattern("(?<![THINK SAY]) ME REAL? NOT IS REAL? (?P<role>ROLE)")
_FRAGMENT = compile_pattern(
    "^ (?:NOT ROLE){0,3} [X JUST RESULT]{0,2} (?:IS DONE?)? REAL? (?P<role>ROLE) (?:CLAIM?"
    "(?:@ REPORT|REPORT @)?|CLAIM CHECK ANY{0,4}|VOTE @|DONE|X) $"
)
_SELF_INTRODUCTION = compile_pattern("^ (?:[X SPEECH HERE ME WE DONE GOOD NOT IS]{1,8}|(?:ME NOT IS|NOT) [ROLE WOLF])$")
_ADDRESS = compile_pattern("[SOMEONE WE LATER NOT MODAL EXPLAIN CLAIM] | ^ [CHECK SAVE POISON PROTECT] @ $ | ^ X{2}")
_FIRST_PERSON = compile_pattern("^ TODAY? ME [^@ ROLE THINK TRUST SAY]{0,6} $")
_PREDICATE = compile_pattern("^ JUST? IS DONE? ROLE $")
_CONTINUATION = compile_pattern("[@ ME NIGHT] | ^ [DONE X] $")


def extract_roles(clauses: Sequence[Clause]) -> Iterator[Statement]:
    is_introduction = True  # true while no clause has named a seat or a role
    for index, clause in enumerate(clauses):
        tokens = clause.tokens
        if clause.mood == Mood.ASSERTED and _ANY_ROLE.search(tokens):
            if match := _DENIAL.search(tokens):
                yield Statement("role", index, weight=-1, role=ROLE_BY_TOKEN[match["role"]])
            elif (
                (match := search_patterns(_CLAIMS, tokens))
                or ((match := _SUBJECTLESS_CLAIM.match(tokens)) and not find_third_person_antecedent(clauses, index))
                or ((match := _FRAGMENT.match(tokens)) and _is_claim_fragment(clauses, index, is_introduction))
            ):
                yield Statement("role", index, role=ROLE_BY_TOKEN[match["role"]])
        is_neutral = (clause.mood == Mood.ASKED and not list_seats(tokens)) or bool(_SELF_INTRODUCTION.match(tokens))
        is_introduction = (is_introduction and is_neutral) or tokens == TOKEN["RETRACTION"]


def _is_claim_fragment(clauses: Sequence[Clause], index: int, is_introduction: bool) -> bool:
    """Whether a clause with no subject ("Seer.", "平民，过") is a claim, not a vocative ("Seer, check 4")."""
    clause = clauses[index]
    following = clauses[index + 1] if index + 1 < len(clauses) else None
    if following and following.sentence != clause.sentence:
        following = None
    if clause.tokens[0] == TOKEN["IS"] and following and following.tokens[0] == TOKEN["ME"] and not clause.connective:
        return True  # "As the seer, I…"
    previous = clauses[index - 1] if index else None
    if (
        previous
        and previous.sentence == clause.sentence
        and _FIRST_PERSON.match(previous.tokens)
        and _PREDICATE.match(clause.tokens)
    ):
        return True  # 我没什么信息，就是个民
    if not is_introduction:
        return False
    if not following or TOKEN["VILLAGER"] in clause.tokens:
        return True
    if following.mood != Mood.ASSERTED or not _CONTINUATION.search(following.tokens):
        return False
    return not _ADDRESS.search(following.tokens) or (index + 2 < len(clauses) and len(following.tokens) == 2)
