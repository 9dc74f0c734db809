"""The imitator and the evaluator in PyTorch, and what any network must take and give."""
