"""Views for creating, joining and managing a league."""
