"""The rules of Weak Wins All: options, scoring, wire messages and the referee. This package does not import Django."""
