"""Where a wrong answer came from: earlier answers, rounded givens, or a slip of the pen."""
