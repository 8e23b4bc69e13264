"""Checks, hints and the hand-in cell. Each handout carries a copy, and it holds no answers."""

from nncheck.answer import Answer
from nncheck.compare import Failure
from nncheck.jupyter.figures import figure
from nncheck.jupyter.handin import hand_in

__all__ = ["Answer", "Failure", "figure", "hand_in"]
