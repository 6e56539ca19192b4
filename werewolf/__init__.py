"""Nine-seat Werewolf."""
