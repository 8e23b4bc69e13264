"""`nnkit review`: a local web app on the record. It runs no student's code."""
