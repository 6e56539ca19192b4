"""A client for OpenAI-compatible chat endpoints. It does not depend on Werewolf or Django."""
