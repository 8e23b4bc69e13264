"""What a student sees in Jupyter: checks, figures and the hand-in cell."""
