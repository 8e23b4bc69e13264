"""Small changes to a function that undo common slips, each with the idea behind it.

An idea is shown only after its change has been seen to work, and never spells the change out.
"""
