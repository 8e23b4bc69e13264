"""Grading a whole batch in one Docker or Podman container, where this system has no wall."""
