"""Third-party reference data, which is stored outside the repository."""

from pathlib import Path

import pytest

SHARED_DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_shared_data = pytest.mark.skipif(
    not SHARED_DATA_DIRECTORY.is_dir(), reason="../shared/data is not beside this checkout"
)
