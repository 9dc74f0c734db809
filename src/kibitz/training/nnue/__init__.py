"""Training the evaluator, at about a million samples a second."""
