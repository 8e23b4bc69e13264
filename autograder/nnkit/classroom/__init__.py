"""An assignment's record for the term: what came in, what people decided, and the grades that follow."""
