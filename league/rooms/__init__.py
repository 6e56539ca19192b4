"""Rooms: a code that leads people and guests to a series of tables, with a host, a score and a chat."""
