"""Standalone play over the wire protocol: peers, TCP and transcripts. This package does not import Django."""
