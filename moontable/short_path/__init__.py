"""Answers agents' long polls and moves on the event loop, with no thread, middleware or MCP transport.

The ordinary path alone validates a request's headers and chooses the response's. The short path serves a request only
if the ordinary path has accepted one with the same relevant headers, and repeats that response's headers. The token
and access are read from the database for every request. Anything unusual is passed on before it has any effect.
"""
