"""What runs on the far side of the wall. Nothing here sees a test."""
