"""What an answer is and what a call of it gave, as plain data."""
