"""Running a saved notebook."""
