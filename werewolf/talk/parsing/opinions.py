"""Extracts whom the speaker suspects, trusts and votes for."""

from collections.abc import Iterator, Sequence

from werewolf.talk.parsing.lexicon import TOKEN, list_seats
from werewolf.talk.parsing.patterns import compile_pattern
from werewolf.talk.parsing.segmentation import Clause, Mood, find_third_person_antecedent
from werewolf.talk.parsing.statement import Statement

_SEATS = "(?P<seats>SEATS)"
_GOOD = "(?:REAL? [GOOD ROLE GOLD SILVER]|REAL)"
_BAD = "(?:FAKE ROLE?|ROLE? WOLF|SHADY|BLACK)"
_SUBJECT = f"{_SEATS} (?:OF? TIME? OF? SPEECH|ROLE)? [TODAY PAST]? (?:MAKE ME THINK|GIVE ME OF THINK)?"
_COPULA = "[MAYBE NOT MODAL DONE JUST REAL X]{0,3} [IS SEEM MAYBE]{1,3} NOT?"
# The weight of each construction: positive for wolf, negative for good. The first construction to match a span
# consumes it, and each negation in or before the span reverses the sign.
_CONSTRUCTIONS = [
    (weight, compile_pattern(source))
    for weight, source in (
        (0.0, f"{_SEATS} [IS SEEM MAYBE]{{1,3}} (?:ANY{{1,2}} [OR MAYBE] ANY{{1,4}}|WOLF IS? GOOD|GOOD IS? WOLF)"),
        (1.5, f"(?<=WOLF) X? AND {_SEATS} IS AMONG"),  # two wolves are left and 6 is one of them
        (0.0, f"(?:AMONG|OR) {_SEATS} (?:OR @)? ANY{{0,6}}"),
        (0.0, f"{_SEATS} (?:AMONG|OR @) [^ME]{{0,6}}"),
        (0.0, f"{_SEATS} NOT? IS X? (?:@ OF BLACK|ME NIGHT? OF REPORT)"),  # a report, not an opinion
        (1.5, f"{_SUBJECT} {_COPULA} (?:[^NOT IS]{{1,9}} OF X?|(?:WE? X){{1,2}}|GET ANY{{1,4}} (?=FAKE))? {_BAD}"),
        (
            -1.5,
            f"{_SUBJECT} {_COPULA} (?:ME X{{0,2}} OF|@ OF (?=[GOLD SILVER])|[X GET WOLF KILL VICTIM]{{0,4}}"
            f"OF|X)? {_GOOD} (?!OF ANY)",
        ),
        (1.5, f"{_SEATS} [X IS TO MODAL]{{1,3}} (?:ME OF)? PACK"),  # 3号进狼坑
        (1.5, f"(?:PACK|^ (?:ME THINK)? [OF X]? WOLF) [MAYBE IS X TO JUST SHOULD]{{0,3}}? (?<![WOLF X]) {_SEATS}"),
        (1.5, f"(?:PACK (?:ME X)?|[SHADY WOLF] TO) {_SEATS}"),  # 狼坑269; something is off about 6
        (-1.5, f"^ (?:ME THINK)? REAL? [GOOD SEER] IS {_SEATS}"),
        (1.5, f"SUSPECT (?:[OF IS TO DONE]{{0,2}}|X IS) {_SEATS}"),
        (
            -2.0,
            f"(?:(?<![X OF])|(?<=ME [X OF])|(?<=^X)) TRUST (?:[OF IS DONE]{{0,2}}|(?<=^TRUST) TO)"
            f"(?:REAL? SEER)? {_SEATS}",
        ),
        (-1.5, f"ME IS TO {_SEATS} OF SIDE"),
        (1.0, f"(?<!AMONG VOTE) {_SUBJECT} [X NOT JUST]? {_BAD} (?!OF? @ $)"),  # 6号悍跳狼
        (-1.0, f"(?:^|(?<=THINK)) {_SUBJECT} NOT? {_GOOD} (?=$|@|VOTE|UNLIKELY)"),  # 5好
        (-1.0, f"{_SEATS} (?:REAL ROLE|[WITCH HUNTER GUARD VILLAGER])"),
        (-0.5, f"{_SEATS} [SEER GOOD]"),  # "seer 5" may only refer to the claim
        (1.0, f"(?:WOLF|FAKE ROLE?) {_SEATS}"),
        (1.0, f"^ {_SEATS} OF? X{{1,3}} IS? SHADY $"),  # 9号这波操作很可疑
    )
]
# An epithet is the speaker's own even where its clause is not asserted: 9号悍跳狼给3号发金水; 晚上毒5号狼人
_EPITHET = compile_pattern(
    "^ [X TIME]{0,2} @ [WOLF FAKE WITCH HUNTER GUARD] (?=[X TIME MODAL]{0,2}"
    "[CLAIM GIVE SAY THINK SUSPECT SAVE POISON PROTECT])"
    "| (?<=POISON) @ [WOLF FAKE] | (?<=PROTECT) @ [WITCH SEER] | (?<=LATER VOTE) @ WOLF"
)
_SEAT = compile_pattern("@")
_HAS_OPINION_TOKEN = compile_pattern("[ATTRIBUTE REPORT REAL PACK TRUST SUSPECT SIDE THINK]")
_MATRIX_NEGATION = compile_pattern("NOT [MODAL IS X TO]? (?:[THINK TRUST IS] (?:ME? OF)?)? $")
# Tokens before a construction that show it to be embedded under something that the grammar does not cover.
_UNKNOWN_OPERATOR = compile_pattern(
    "(?:[NOT CHANCE OR AUDIENCE THAN] [^ME VERB ATTRIBUTE]{0,4} TRUST?"
    "| (?<![ME WE]) (?<!ME [MODAL X JUST]) (?:WILL SAY|^ SAY)"
    "| ^ [@ SOMEONE] [MODAL IS NOT DONE]{0,2} X [X TO OF]{0,3} | [MISTAKE UNLIKELY DISAGREEMENT]"
    "| ^ IS [X TO]{1,3} | IS X? TO X | ^ ME MODAL X | GET | @ X? OF) $"
)
# Unknown words that open a sentence may be an operator too: "Word around the table is 6 is a wolf".
_UNKNOWN_OPENING = compile_pattern("^ [^ME]{0,8} X [^ME AND NOT OF]{0,3} $")
_TRAILING_OPERATOR = compile_pattern(
    "^ (?:OF ANY{0,2} NOT|OF X $|GET @|IS X $|SEEM X|ESTIMATE|TO [@ SOMEONE] (?:OF|$)|ANY{0,4} [DISAGREEMENT MISTAKE])"
)
_PAST_OPINION = compile_pattern("PAST ME? [X IS]? $")
_OTHER_AGENT = compile_pattern(
    "[@ SOMEONE AUDIENCE] (?:[OF TIME X SOMEONE]{0,3} SPEECH)? [X NOT MODAL TIME DONE IS REAL]{0,3} $ | ^ X{1,4} IS $"
)
# A narrated stance with no subject, as opposed to the speaker's own telegraphic "站边5号".
_NARRATED_STANCE = compile_pattern("^ (?:X{1,2} MODAL? [TRUST SUSPECT]|JUST? [TRUST SUSPECT] DONE) @")
_DESCRIBED_SEAT = compile_pattern("^ [X TIME]? (?P<seat>@) (?![IS SEEM] REAL? ATTRIBUTE)")
_OPINION_VERBS = (TOKEN["TRUST"], TOKEN["SUSPECT"])
_MAX_CONTEXT_TOKENS = 10


def extract_opinions(clauses: Sequence[Clause]) -> Iterator[Statement]:
    for index, clause in enumerate(clauses):
        tokens = clause.tokens
        if not (_SEAT.search(tokens) and _HAS_OPINION_TOKEN.search(tokens)):
            continue
        if clause.mood != Mood.ASSERTED:
            if clause.mood in (Mood.REPORTED, Mood.PLANNED) and (epithet := _EPITHET.search(tokens)):
                weight = 1.0 if epithet[0][-1] in (TOKEN["WOLF"], TOKEN["FAKE"]) else -1.0
                yield Statement("opinion", index, list_seats(epithet[0])[0], weight)
            continue
        if _is_narrated_stance(clauses, index):
            continue
        unmatched = tokens
        for weight, pattern in _CONSTRUCTIONS:
            while match := pattern.search(unmatched):
                start, end = match.span()
                unmatched = unmatched[:start] + TOKEN["BREAK"] * (end - start) + unmatched[end:]
                if _opens_sentence(clauses, index) and _SEAT.match(match[0]) and _UNKNOWN_OPENING.match(tokens[:start]):
                    continue
                signed_weight = _apply_context(weight, tokens[:start], match[0], tokens[end:])
                yield from (Statement("opinion", index, seat, signed_weight) for seat in list_seats(match["seats"]))
            if not _SEAT.search(unmatched):
                break


def _is_narrated_stance(clauses: Sequence[Clause], index: int) -> bool:
    """Whether the stance is that of a seat which an earlier clause describes: "2号发言很怪，保了1号"."""
    tokens = clauses[index].tokens
    antecedent = find_third_person_antecedent(clauses, index) if _NARRATED_STANCE.match(tokens) else None
    subject = _DESCRIBED_SEAT.match(antecedent.tokens) if antecedent else None
    return bool(subject and subject["seat"] not in tokens and clauses[index].connective != TOKEN["SO"])


def _opens_sentence(clauses: Sequence[Clause], index: int) -> bool:
    return not clauses[index].connective and (not index or clauses[index - 1].sentence != clauses[index].sentence)


def _apply_context(weight: float, before: str, span: str, after: str) -> float:
    """`weight` adjusted for negation, tense and agent."""
    is_verb = span[0] in _OPINION_VERBS
    if is_verb and (_PAST_OPINION.search(before) or _OTHER_AGENT.search(before)):
        return 0.0
    is_negated = bool(_MATRIX_NEGATION.search(before))
    if is_negated and before[-5:].count(TOKEN["NOT"]) > 1:
        return 0.0  # "It's not impossible that…"
    if (not is_negated and _UNKNOWN_OPERATOR.search(before)) or _TRAILING_OPERATOR.match(after):
        return 0.0
    negation_count = span.count(TOKEN["NOT"]) + is_negated + (TOKEN["UNLIKELY"] in after[:2])
    if negation_count % 2 == 0:
        return weight
    return -0.5 if span[0] == TOKEN["SUSPECT"] else -weight  # "I don't suspect 4" is not trust


_VOTE = compile_pattern(
    "VOTE (?P<link>[VOTE OUT GIVE TO IS X MODAL WE DONE BA TODAY JUST]{0,4}?|(?<=MODAL VOTE) OF)"
    "(?:(?:[@ ME] ROLE?|ROLE) OF? (?:BLACK|CHECK OF WOLF?)|[^VOTE]{1,6} OF)??"  # 5号的查杀3号
    "[WOLF BLACK FAKE]? SEER? (?P<seats>@) (?![OR AMONG TRUST]|OF ANY|AND? ME|AND? @ AMONG)"
)
_VOTE_NEGATION = compile_pattern("NOT (?!ROLE)")
_NOT_A_CALL = compile_pattern(
    "MAYBE VOTE | [NIGHT GET AMONG] | PAST [^TODAY]{0,9} $ | (?:IS X TO?|REASON TO) VOTE $ | [GOLD BLACK] VOTE $"
)
_OTHER_VOTER = compile_pattern(
    "(?<![FOLLOW TRUST TO OF]) (?<!FOLLOW @ AND) [@ SOMEONE WOLF] [X NOT MODAL TIME DONE IS]{0,3} VOTE $"
    "| AUDIENCE [WILL REAL] VOTE $ | ^ @ [^ME WE FOLLOW]{1,6} VOTE $ | OR ME? WILL? VOTE $"
    "| ^ [@ SOMEONE] [^ME WE FOLLOW]{0,5} MAKE [WE AUDIENCE] TO? VOTE $"
)
_UNKNOWN_VOTE_OPENING = compile_pattern("^ [^ME TODAY]{0,8} X [^ME TODAY]{0,2} VOTE $")
_ELECTION = compile_pattern("BADGE (?:ME? VOTE|BA) | @ [TO IS X]{1,2} BADGE")
_PREDICATE = compile_pattern("[IS SEEM GET] (?!GOOD) | NOT X")  # "Voting 6 is…"
_REJECTION = compile_pattern("[MISTAKE DISAGREEMENT]")
_EMPHASIS = compile_pattern("[TODAY WE ME MODAL]")
_ELLIPTICAL_VOTE = compile_pattern(
    "^ (?=.{0,5} TODAY) TODAY? [IS TO ME WILL]{1,3} (?P<seats>@) TODAY? $"
)  # "Today it's on 8."


def extract_votes(clauses: Sequence[Clause]) -> Iterator[Statement]:
    """The calls to exile a seat. A call with a subject, a modal or "today" has a greater weight."""
    for index, clause in enumerate(clauses):
        tokens = clause.tokens
        if clause.mood != Mood.ASSERTED:
            continue
        if TOKEN["VOTE"] not in tokens:
            if index and TOKEN["VOTE"] in clauses[index - 1].tokens and (match := _ELLIPTICAL_VOTE.match(tokens)):
                yield Statement("vote", index, list_seats(match["seats"])[0], 2)
            continue
        if _ELECTION.search(tokens):
            continue
        previous_end = 0
        for match in _VOTE.finditer(tokens):
            before = tokens[max(previous_end, match.start() - _MAX_CONTEXT_TOKENS) : match.start() + 1]
            previous_end, link = match.end(), match["link"]
            is_completed = TOKEN["DONE"] in link and TOKEN["BA"] not in link and TOKEN["TODAY"] not in before
            is_past = tokens[match.end() :] in (TOKEN["PAST"], TOKEN["TO"] + TOKEN["PAST"])
            is_subject = not match.start() and _PREDICATE.match(tokens[match.end() :])
            if is_completed or is_past or is_subject or _NOT_A_CALL.search(before) or _OTHER_VOTER.search(before):
                continue
            if _opens_sentence(clauses, index) and _UNKNOWN_VOTE_OPENING.match(tokens[: match.start() + 1]):
                continue
            target = list_seats(match["seats"])[0]
            if _VOTE_NEGATION.search(before + link) or _REJECTION.search(tokens):
                yield Statement("vote", index, target, -1)
            else:
                yield Statement("vote", index, target, 2 if _EMPHASIS.search(before) else 1)
