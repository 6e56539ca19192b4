"""A league's memory of its regulars' habits."""
