"""Near-duplicate detection. The text pairs are model-written and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from werewolf.knowledge.similarity import DuplicateIndex, compute_fingerprint, contains_quotation

DUPLICATE_PAIRS = [
    ("The witch should save herself on night one.", "the witch must save herself on night one!"),
    ("Wolves should split their votes so that nobody links them.", "Split your votes, wolves, so nobody links them"),
    ("A seer who reports a check should also plan the badge.", "A seer reporting checks should plan the badge too."),
    ("Never vote with a packmate who has been exposed.", "Don't vote with an exposed packmate."),
    ("Trust ballots over speeches when they disagree.", "When speeches and ballots disagree, trust the ballots."),
    ("女巫首夜被刀应当自救。", "女巫首夜被刀一定要自救！"),
    ("狼人白天投票要分散，避免被好人盘出共边。", "狼人白天的投票应该分散,避免被好人盘出共边关系"),
    ("预言家起跳后要报查验并留警徽流。", "预言家起跳之后，报查验，并且留好警徽流。"),
    ("猎人第１天不要亮身份", "猎人第1天别亮身份。"),
    ("发言和投票不一致的玩家最可疑", "投票和发言不一致的玩家是最可疑的"),
    ("The seer should check a quiet player at night.", "Remember: at night the seer must inspect a silent player."),
    ("猎人被怀疑时应该公开身份。", "猎人被怀疑的时候，务必亮明自己的身份！"),
]
DISTINCT_PAIRS = [
    ("The witch should save herself on night one.", "The witch should never save herself on night one."),
    ("The witch should use the antidote on night one.", "The witch should use the poison on night one."),
    ("The witch should use the antidote on night one.", "The witch should use the antidote on night two."),
    ("Kill the claimed seer as soon as you can.", "Kill the claimed witch as soon as you can."),
    ("Check seat 3 when the table is quiet.", "Check seat 7 when the table is quiet."),
    ("Trust the player who claims the role early.", "Trust the player who claims the role late."),
    ("女巫首夜被刀应当自救。", "女巫首夜被刀不要自救。"),
    ("悍跳狼第一天应该给好人发金水。", "悍跳狼第一天应该给好人发查杀。"),
    ("狼人晚上优先刀掉跳出来的女巫。", "狼人晚上优先刀掉跳出来的猎人。"),
    ("狼人白天投票要分散。", "狼人夜里要先定好由谁悍跳。"),
    # An antonym that no list contains.
    ("A wolf should speak briefly in the election.", "A wolf should speak lengthily in the election."),
    (
        "The sheriff should sound confident at the end of the day.",
        "The sheriff should sound hesitant at the end of the day.",
    ),
    ("警长在白天归票时语气要强硬，带动好人投票。", "警长在白天归票时语气要温和，带动好人投票。"),
    # The same terms in another order.
    ("Trust ballots over speeches when they disagree.", "Trust speeches over ballots when they disagree."),
    ("Kill the guard first and then the knight.", "Kill the knight first and then the guard."),
    (
        "If the seer dies, stay quiet; if the seer lives, speak.",
        "If the seer dies, speak; if the seer lives, stay quiet.",
    ),
    ("狼人应该先刀女巫，再刀猎人。", "狼人应该先刀猎人，再刀女巫。"),
    ("票型比发言更可信。", "发言比票型更可信。"),
    # A negation that applies to another term, or an added term that reverses the advice.
    ("Run for sheriff, and do not claim a role.", "Do not run for sheriff, and claim a role."),
    ("女巫首夜救人，不用毒。", "女巫首夜不救人，用毒。"),
    ("Vote with the sheriff in a close exile ballot.", "Vote against the sheriff in a close exile ballot."),
    ("The hunter should claim the role under pressure.", "The hunter should rarely claim the role under pressure."),
    ("预言家第一天应该竞选警长并报出查验。", "预言家第一天应该放弃竞选警长并报出查验。"),
    ("!!!", "???"),
]


def is_duplicate(first, second):
    index = DuplicateIndex()
    index.add(compute_fingerprint(first), "first")
    return index.find(compute_fingerprint(second)) == "first"


@pytest.mark.parametrize(("first", "second"), DUPLICATE_PAIRS)
def test_paraphrase_is_duplicate(first, second):
    assert is_duplicate(first, second)
    assert is_duplicate(second, first)


@pytest.mark.parametrize(("first", "second"), DISTINCT_PAIRS)
def test_different_advice_with_shared_terms_is_distinct(first, second):
    assert not is_duplicate(first, second)
    assert not is_duplicate(second, first)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(min_size=1), st.text(min_size=1))
def test_duplicate_relation_is_reflexive_and_symmetric(first, second):
    assert is_duplicate(first, first)
    assert is_duplicate(first, second) == is_duplicate(second, first)


@pytest.mark.parametrize(
    ("text", "source", "expected"),
    [
        ("He gave away 12 ELM road!", "Ann lives at 12 Elm Road", True),
        ("Ann played well on the road to victory.", "Ann lives at 12 Elm Road", False),
        ("Call 13800138000.", "13800138000", True),
        ("他说幸福路十二号。", "小安住在幸福路十二号", True),
        ("小安打得很好。", "小安住在幸福路十二号", False),
    ],
)
def test_contains_quotation(text, source, expected):
    assert contains_quotation(text, source) == expected
