"""Write operations on rooms. Each locks the room first, and then its current game."""
