"""One submission in, one result out, and the pool of processes that do it."""
