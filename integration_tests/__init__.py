"""Tests against real outside services. They are not part of the default suite."""
