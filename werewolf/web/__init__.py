"""Werewolf on the site: models, services, REST, sockets, pages and the admin."""
