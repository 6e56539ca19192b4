"""Game-independent tables: the step log, clocks, views and transports for any registered game type."""
