"""A season's points table: wins, best players and penalties."""
