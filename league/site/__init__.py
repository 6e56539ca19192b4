"""The top layer: shared styles and scripts, and the pages that combine data from several apps."""
