"""The coach: values a seat's move by lookahead on that seat's belief. It never reads the deal."""
