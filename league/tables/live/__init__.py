"""In-process state of running games. docs/architecture.md traces a move through these modules."""
