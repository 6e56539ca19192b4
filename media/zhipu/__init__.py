"""Zhipu's image generation (CogView) and vision (GLM-4V) over HTTP."""
