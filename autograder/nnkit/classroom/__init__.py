"""From a class's downloads, gradebook and adjustments to each student's grade."""
