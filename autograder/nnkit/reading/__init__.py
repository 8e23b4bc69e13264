"""From the files that were handed in to the code in them, within the limits."""
