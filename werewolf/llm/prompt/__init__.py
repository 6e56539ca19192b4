"""Builds prompts and parses replies. Every prompt is derived only from one seat's view."""
