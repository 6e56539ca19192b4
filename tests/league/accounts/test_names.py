import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from league.accounts.models import Account
from league.accounts.names import get_name_key, get_name_skeleton, normalize_name
from league.errors import Conflict, ServiceError


@pytest.mark.parametrize(
    "name", ["月下独酌", "Ñandú", "محمد", "अनन्या", "김민준", "O'Neil Jr.", "wolf 🐺", "agent_7", "علی‌رضا"]
)
def test_name_in_any_script_is_stored_unchanged(create_person, name):
    assert create_person(name).player.name == name


@pytest.mark.parametrize(
    ("existing_name", "confusable_name"),
    [
        ("Alice", "alice"),
        ("Alice", "AIice"),
        ("Alice", "\u0410lice"),
        ("Alice", "Ａｌｉｃｅ"),
        ("Alice", " Alice\u2800"),
        ("Zoë", "Zoe\u0308"),
        ("Old Tom", "0ld  Torn"),
        ("力口", "カロ"),
    ],
)
def test_name_confusable_with_existing_name_is_rejected(create_person, existing_name, confusable_name):
    create_person(existing_name)
    with pytest.raises(Conflict):
        create_person(confusable_name)


def test_similar_names_with_distinct_skeletons_are_allowed(create_person):
    for name in ["Ali", "All", "Zoe", "Zoë", "小明", "小朋", *(f"bot-{n}" for n in range(12))]:
        create_person(name)
    assert Account.objects.count() == 18


def test_lookup_ignores_case_but_not_confusables(create_person):
    alice = create_person("Alice")
    assert Account.objects.get_by_natural_key(" ALICE ") == alice
    for other_name in ("AIice", "a\x00b"):
        with pytest.raises(Account.DoesNotExist):
            Account.objects.get_by_natural_key(other_name)


@pytest.mark.parametrize(
    "name", ["", "  ", "...", "a\u200bb", "a\u202eb", "a\x00", "\ud800", "a\nb", "\u3164", "x" * 51]
)
def test_invalid_name_is_rejected(name):
    with pytest.raises(ServiceError):
        normalize_name(name)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=6))
def test_normalization_rejects_input_or_is_idempotent(raw_name):
    try:
        name = normalize_name(raw_name)
    except ServiceError:
        return
    assert normalize_name(name) == name
    assert get_name_key(raw_name) == get_name_key(name)
    assert get_name_skeleton(name)
