"""A small text classifier that keeps a model's confessions and private reasoning out of its speeches."""
