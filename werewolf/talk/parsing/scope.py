"""Assigns each clause its `Mood`. An operator ("if", "3 says", "tonight") sets the mood of its own clause, and that
mood extends to later clauses until the rule for that operator ends it."""

from collections.abc import Callable
from dataclasses import dataclass

from werewolf.talk.parsing.lexicon import SEAT_BY_TOKEN, TOKEN
from werewolf.talk.parsing.patterns import compile_pattern
from werewolf.talk.parsing.segmentation import Clause, Mood

_QUESTION = compile_pattern("[WHY WHO WHAT WHETHER PARTICLE RHETORICAL UNSURE]")
_CONDITION = compile_pattern(
    "IF | (?:(?:NOT ANY|[IS VERB SAY THINK SEEM CLAIM VICTIM OUT GET])"
    "ANY{0,12}|@ [X ATTRIBUTE REPORT REAL]{1,3}|^ [REPORT WOLF GOOD]) IF_END"
    "| VICTIM DONE? PERSON? JUST VOTE | CHECK DONE? @ IS ATTRIBUTE SAY $"
    # A condition with no conjunction: 是查杀就报出来
    "| ^ @? (?:CHECK DONE?)? (?:[IS X]? [BLACK GOLD WOLF GOOD]|NOT ANY{1,4}) ME? JUST (?!IS) ANY"
)
_IMPERATIVE_SUPPOSITION = compile_pattern("^ SAY @")  # "Say 6 comes back wolf"
# The consequence is in the same clause: it is marked, or it precedes the condition.
_INNER_CONSEQUENCE = compile_pattern("(?<=ANY{2}) [THEN JUST] (?!IS? $) | [VERB IS] ANY{1,6} IF")
_MAX_CONDITION_TOKENS = 8
_HABIT = compile_pattern("HABIT")
_DENIAL = compile_pattern(
    "NOT [IS X DONE MODAL]{0,2} [SAY CLAIM] | NOT [X THINK] ME IS | MAYBE ME IS"
    "| PAST ME? X? [THINK TRUST SAY] | THINK DONE @"
    # A proposition that is only mentioned: 现在说6号是狼还太早
    "| ^ [^ME WE]{0,5} SAY [@ ME] (?:IS|WOLF)"
)
_OTHER = "(?P<source>[@ SOMEONE AUDIENCE]|(?<![^TIME X]) [ROLE WOLF])"
_ADVERBS = "[ROLE WOLF FAKE]? [X NOT IS MODAL TIME DONE JUST OF]{0,4}"
_QUOTATION = compile_pattern(
    f"(?<![VERB TO MAKE GIVE BA FOLLOW]) {_OTHER} {_ADVERBS} (?:[GIVE TO FOLLOW] [ME WE]|SPEECH)?"
    f"(?:SAY|THINK|MAKE [WE AUDIENCE @ SOMEONE ME] (?!THINK))"
)
# A proposition that is embedded under another seat by unknown words: "2's theory is that 6 is a wolf"
_EMBEDDING = compile_pattern(
    "^ [X TIME]{0,2} (?P<source>[@ SOMEONE]) (?:OF X{0,2} [X OPINION REASON SPEECH] IS|X{1,2}|X? MAKE)"
    "(?:(?!(?P=source)) @ NOT? [IS SEEM]|[WE ME] [MODAL TO]? VOTE) | ^ @ WE{2} VOTE @"
)
_DIRECT_SPEECH = compile_pattern("SAY IS? $ | ^ SOMEONE SAY @ $")
_VIEWPOINT_PHRASE = compile_pattern("^ (?:TO|IS X{1,2} IS) (?P<source>@) (?:[OF IS] X)? $")  # "For 2, …"
_VIEWPOINT = compile_pattern(
    "SOURCE (?P<source>[@ ROLE SOMEONE])"
    "| (?<!IS) (?P<owner>[@ ROLE SOMEONE WOLF]) OF? VIEWPOINT (?![IS SEEM NOT SHADY GOOD AND])"
    "| VIEWPOINT OF @"
)
_ACTION = compile_pattern(
    f"^ [X TIME THEN]{{0,4}} (?:ME THINK)? {_OTHER} (?:AND? @){{0,3}} {_ADVERBS} (?:[TO GIVE]"
    f"PERSON|FOLLOW [@ WE SOMEONE])?"
    "(?<!IS) (?:(?<![WITCH HUNTER GUARD]) (?<!TODAY SEER)"
    "VOTE (?![OUT]|$)|[TRUST SUSPECT CHECK SAVE POISON PROTECT CLAIM GIVE] (?!DONE?"
    "[IS CAME_BACK]? [WOLF GOOD BLACK GOLD] $)"
    "|[BLACK GOLD] (?:DONE|@ $|ME $))"
    "(?! ANY{0,12} (?<![@ ME]) [IS SEEM] [WOLF FAKE SHADY] $)"
)
_SEER_REPORT = compile_pattern("SEER CLAIM (?:CHECK|$)")  # 预言家报查验
_PLAN = compile_pattern(
    "PLAN | LATER (?!ANY{0,4} [CHECK SAVE POISON PROTECT] [DONE OF]) | [ME WE] (?:IS? MODAL|IS) CHECK (?![DONE OF])"
)
_TIME_PHRASE = compile_pattern("^ [X TO]? LATER [X IF_END]? $")  # "Tomorrow, …"
_REBUTTAL = compile_pattern("^ X? [ME IS THINK]{0,3} [DISAGREEMENT ABSURD] [X DONE OF]{0,2} $")
_BARE_VERDICT = compile_pattern("^ [^ME NOT]{0,3} (?:@ IS REAL? ATTRIBUTE|VOTE @)")
_ROLE_ATTRIBUTION = compile_pattern("@ [IS CLAIM] REAL? [SEER WITCH GUARD] $ | [SEER WITCH GUARD] IS @ $")
_SUBJECTLESS_NIGHT_ACTION = compile_pattern("^ [NIGHT PAST]? [CHECK SAVE POISON PROTECT]")
_INNER_REBUTTAL = compile_pattern("ATTRIBUTE [X IS OF ME]{0,4} DISAGREEMENT")
_CONSEQUENCE = compile_pattern("^ [ME WE]? JUST MODAL? VOTE")
_UNMARKED_CONDITION = compile_pattern("^ [^ME IS SEEM]{0,6} (?:NOT (?![IS SEEM TRUST GOOD])|VICTIM DONE) [^ME]{0,6} $")
_OPAQUE_FRAME = compile_pattern("^ [X TO IS]{1,3} (?P<source>@) [X OF IS TO]{1,3} $")
_THIRD_PERSON_VERDICT = compile_pattern("^ (?P<seat>@) [JUST SHOULD]? IS")
_SEAT_SUBJECT = compile_pattern("^ [X TIME]? (?P<source>@) (?![IS SEEM])")
_SUBJECTLESS_QUOTATION = compile_pattern("^ PAST? (?:[THINK SAY]|PAST [TRUST SUSPECT])")
_PLANNED_ACTION = compile_pattern(
    "[VOTE CHECK SAVE POISON PROTECT REPORT BADGE PLAN CAME_BACK OUT] | @ [WOLF GOOD] $ | ^ LATER @ $"
)
_PAST_NIGHT = compile_pattern("NIGHT")
_PLAN_OUTCOME = compile_pattern(
    "BADGE | ^ [IS X]? [BLACK GOLD WOLF GOOD] (?![WE FOLLOW MODAL]) | ^ X{0,2} CHECK (?![DONE OF])"
)
_OWN_VOICE = compile_pattern("^ [X TIME]{0,3} ME (?!IS [WOLF FAKE] $) | [WE TODAY]")
_CONTINUED_STANCE = compile_pattern("^ TODAY [TRUST SUSPECT] @ $")  # 9号昨天投了6号，今天又保6号
_PRESENT = compile_pattern("TODAY")
_PERSON = compile_pattern("^ [X TIME IS]{0,3} PERSON")
_REPORT = compile_pattern("[REPORT CHECK]")
_HOSTILE = compile_pattern("[WOLF FAKE SHADY VOTE SUSPECT NOT]")
_CONTRASTS = (TOKEN["BUT"], TOKEN["SO"])
_CONSEQUENCES = (TOKEN["THEN"], TOKEN["OTHERWISE"])


@dataclass(frozen=True, slots=True)
class _Scope:
    """An open operator. `covers` says whether it extends to the next clause of the same sentence."""

    mood: Mood
    covers: Callable[[Clause], bool]


def assign_moods(clauses: list[Clause]) -> None:
    scope: _Scope | None = None
    sentence = -1
    for index, clause in enumerate(clauses):
        starts_sentence, sentence = clause.sentence != sentence, clause.sentence
        if scope and (starts_sentence or clause.connective in _CONTRASTS or not scope.covers(clause)):
            scope = None
        if scope:
            clause.mood = scope.mood
        if (
            scope
            and scope.mood != Mood.CONDITIONAL
            and not _is_question(clause)
            and not _CONDITION.search(clause.tokens)
        ):
            continue
        mood, covers = _find_operator(clause, starts_sentence)
        if mood == Mood.ASSERTED:
            mood = _infer_from_neighbours(clauses, index)
        if not scope or mood == Mood.ASKED:
            clause.mood = mood
        if covers and (not scope or mood == Mood.CONDITIONAL):
            scope = _Scope(mood, covers)


def _infer_from_neighbours(clauses: list[Clause], index: int) -> Mood:
    """The mood of a clause that has no operator of its own."""
    clause = clauses[index]
    is_rebutted = clause.terminator != TOKEN["STOP"] and any(
        _REBUTTAL.match(c.tokens) for c in clauses[index + 1 : index + 2]
    )
    if (is_rebutted and _BARE_VERDICT.search(clause.tokens)) or _INNER_REBUTTAL.search(clause.tokens):
        return Mood.DENIED  # 3号是狼，这个我不同意
    if not index:
        return Mood.ASSERTED
    previous = clauses[index - 1]
    if (
        clause.connective == TOKEN["THEN"]
        and previous.mood == Mood.CONDITIONAL
        and not _OWN_VOICE.search(clause.tokens)
    ):
        return Mood.CONDITIONAL  # "Assume 1 is good. Then 7 is a wolf."
    if previous.sentence != clause.sentence:
        return Mood.ASSERTED
    if _CONSEQUENCE.match(clause.tokens) and _UNMARKED_CONDITION.match(previous.tokens):
        return Mood.CONDITIONAL  # 4号不拍身份，就出4号
    if _SUBJECTLESS_NIGHT_ACTION.match(clause.tokens) and _ROLE_ATTRIBUTION.search(previous.tokens):
        return Mood.REPORTED  # 9号是真女巫，毒了8号
    frame, verdict = _OPAQUE_FRAME.match(previous.tokens), _THIRD_PERSON_VERDICT.match(clause.tokens)
    if frame and verdict and frame["source"] != verdict["seat"] and not clause.connective:
        return Mood.REPORTED  # "The way 5 sees it, 3 is a wolf."
    return Mood.REPORTED if _has_inherited_source(previous, clause) else Mood.ASSERTED


def _has_inherited_source(previous: Clause, clause: Clause) -> bool:
    """Whether `clause` has a verb of saying whose subject is the seat before it: "3号聊了很多，认为9号是狼"."""
    subject, verb = _SEAT_SUBJECT.match(previous.tokens), _SUBJECTLESS_QUOTATION.match(clause.tokens)
    return bool(subject and verb and subject["source"] not in clause.tokens)


def _is_question(clause: Clause) -> bool:
    return clause.terminator == TOKEN["ASK"] or bool(_QUESTION.search(clause.tokens))


def _find_operator(clause: Clause, starts_sentence: bool) -> tuple[Mood, Callable[[Clause], bool] | None]:
    """The mood that `clause` has by itself, and the rule for extending it, if it extends."""
    tokens = clause.tokens
    if _CONDITION.search(tokens) or (starts_sentence and _IMPERATIVE_SUPPOSITION.match(tokens)):
        is_run_on = clause.terminator == TOKEN["BREAK"] and len(tokens) > _MAX_CONDITION_TOKENS
        return Mood.CONDITIONAL, _create_condition_rule(
            has_consequence=is_run_on or bool(_INNER_CONSEQUENCE.search(tokens))
        )
    if TOKEN["EVEN_IF"] in tokens:
        return Mood.CONDITIONAL, None
    if _is_question(clause):
        return Mood.ASKED, _create_question_rule(clause)
    if clause.connective == TOKEN["OTHERWISE"] or TOKEN["WOULD"] in tokens:
        return Mood.CONDITIONAL, None
    if _HABIT.search(tokens):
        return Mood.HABITUAL, lambda later: not _PRESENT.search(later.tokens)
    if match := _VIEWPOINT.search(tokens):
        return Mood.REPORTED, _create_quotation_rule(match["source"] or match["owner"] or "", is_viewpoint=True)
    if match := _VIEWPOINT_PHRASE.match(tokens):
        return Mood.REPORTED, lambda later: match["source"] not in later.tokens and not _OWN_VOICE.search(later.tokens)
    if match := _QUOTATION.search(tokens) or _EMBEDDING.match(tokens):
        return Mood.REPORTED, _create_quotation_rule(
            match["source"] or "", is_direct=bool(_DIRECT_SPEECH.search(tokens))
        )
    if _DENIAL.search(tokens):
        return Mood.DENIED, None
    if (match := _ACTION.match(tokens)) and not _SEER_REPORT.match(tokens):
        return Mood.REPORTED, _create_action_rule(match["source"])
    is_past = TOKEN["PLAN"] not in tokens and _PAST_NIGHT.search(tokens)
    if _PLAN.search(tokens) and not is_past and (_PLANNED_ACTION.search(tokens) or _TIME_PHRASE.match(tokens)):
        return Mood.PLANNED, _create_plan_rule(tokens)
    return Mood.ASSERTED, None


def _create_question_rule(question: Clause) -> Callable[[Clause], bool]:
    """A question covers one more clause if the boundary is only inferred and that clause is not first-person."""
    is_open = question.terminator == TOKEN["BREAK"] and TOKEN["PARTICLE"] not in question.tokens

    def covers_clause(clause: Clause) -> bool:
        nonlocal is_open
        is_covered, is_open = is_open and not clause.connective and not _OWN_VOICE.search(clause.tokens), False
        return is_covered

    return covers_clause


def _create_condition_rule(*, has_consequence: bool) -> Callable[[Clause], bool]:
    """A condition covers its consequence, and later clauses until the speaker uses the first person."""

    def covers_clause(clause: Clause) -> bool:
        nonlocal has_consequence
        is_own = _OWN_VOICE.search(clause.tokens) or clause.connective in (TOKEN["ALSO"], TOKEN["SO"])
        is_covered = not has_consequence or clause.connective in _CONSEQUENCES or not is_own
        has_consequence = True
        return is_covered

    return covers_clause


def _create_quotation_rule(
    source: str, *, is_direct: bool = False, is_viewpoint: bool = False
) -> Callable[[Clause], bool]:
    """Indirect speech ends where the speaker uses the first person or attacks `source`. Direct speech does not."""

    def covers_clause(clause: Clause) -> bool:
        if source and source in clause.tokens and _HOSTILE.search(clause.tokens):
            return False
        is_inference = is_viewpoint and clause.connective == TOKEN["THEN"] and TOKEN["ME"] not in clause.tokens
        return is_direct or is_inference or not _OWN_VOICE.search(clause.tokens)

    return covers_clause


def _create_action_rule(actor: str) -> Callable[[Clause], bool]:
    """Another player's action covers later clauses that have no subject, or that report a check."""

    def covers_clause(clause: Clause) -> bool:
        tokens = clause.tokens
        if actor not in tokens and _CONTINUED_STANCE.match(tokens):
            return True
        if actor in tokens or actor == TOKEN["AUDIENCE"] or _OWN_VOICE.search(tokens):
            return False
        return not _PERSON.match(tokens) or bool(_REPORT.search(tokens))

    return covers_clause


def _create_plan_rule(plan_tokens: str) -> Callable[[Clause], bool]:
    """A plan covers what follows from it: where the badge goes, and results for the planned seats."""
    is_time_phrase = bool(_TIME_PHRASE.match(plan_tokens))
    has_check = TOKEN["CHECK"] in plan_tokens or TOKEN["PLAN"] in plan_tokens

    def covers_clause(clause: Clause) -> bool:
        tokens = clause.tokens
        if _PRESENT.search(tokens) or _PAST_NIGHT.search(tokens) or TOKEN["SEEM"] in tokens:
            return False
        if clause.connective == TOKEN["THEN"] or TOKEN["JUST"] in tokens or is_time_phrase:
            return True
        is_result = tokens[0] in SEAT_BY_TOKEN and tokens[0] in plan_tokens
        return has_check and (is_result or len(tokens) == 1 or bool(_PLAN_OUTCOME.search(tokens)))

    return covers_clause
