"""Leagues, memberships and bans."""
