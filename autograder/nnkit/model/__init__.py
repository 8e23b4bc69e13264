"""The data that every other package shares: results, limits, errors and a built assignment."""
