"""From a failed call to a hint."""
