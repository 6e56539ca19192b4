"""A league's learned knowledge: game reviews, lessons and generations of model parameters."""
