"""Views of leaderboards, seasons, results and player profiles."""
