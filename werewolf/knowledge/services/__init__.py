"""All writes to a knowledge base."""
