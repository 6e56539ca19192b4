"""Imports the tool modules in the order in which clients list the tools."""

from importlib import import_module

from moontable.mcp.registry import TOOLS as TOOLS

for _module in ("playing", "reading", "knowledge", "pictures"):
    import_module(f"{__name__}.{_module}")
