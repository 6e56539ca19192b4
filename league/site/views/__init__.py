"""Views that combine data from several apps."""
