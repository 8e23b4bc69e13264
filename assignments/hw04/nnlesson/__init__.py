"""The lessons' figures. A handout carries only the modules that it imports."""
