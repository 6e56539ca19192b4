"""Game theory: the value table, exact strategy evaluation and bid reviews. This package does not import Django."""
