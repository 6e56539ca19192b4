"""The built-in pictures, generated as SVG in a paper-cut style. This package does not import Django."""
