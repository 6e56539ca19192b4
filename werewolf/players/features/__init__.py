"""From events to evidence. Nothing here depends on model parameters, so all seats of a game can share one instance."""
