"""An exact probability distribution over the deals of any board."""
