"""Grading an assignment that was written for stock Otter, to the same scores."""
