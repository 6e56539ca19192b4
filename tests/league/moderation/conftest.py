import pytest

from league.accounts.services import create_account
from tests.league.moderation.helpers import create_client


@pytest.fixture
def operator_client(operator):
    """A client signed in as an operator with every permission."""
    return create_client(operator)


@pytest.fixture
def unprivileged_operator(db):
    """A staff account with no permissions."""
    account = create_account("unprivileged")
    account.is_staff = True
    account.save()
    return account
