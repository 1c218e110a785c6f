"""Whether an answer is right: equal, correctly rounded, or meeting the definition."""
