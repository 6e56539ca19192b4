"""Results of games played away from the site, which a moderator enters."""
