"""Parses a speech in stages: `tokenizer`, `rewrites`, `segmentation`, `scope`, then one extractor per result type."""
