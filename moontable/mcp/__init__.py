"""MCP at `/mcp`: `authentication` checks callers, `server` adapts the SDK, and `tools` call the services."""
