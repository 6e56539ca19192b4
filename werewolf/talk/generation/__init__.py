"""Text generation: `speaker` orders the sentences of a speech, and `phrasebook` renders each from a template."""
