"""How much confinement a run asks for, and the words for having had none."""

from typing import Literal

WallChoice = Literal["required", "if available", "off"]
NO_WALL = "none"
NOT_RUN = "not run"
