"""Every limit on what is read and run. docs/security.md lists them for instructors.

Those that a student's own check must share come with it, in `nncheck`: the size and depth of a
value, and the time for counting lines and for a hint.
"""

MB = 2**20

FILE_BYTES = 128 * MB
UNPACKED_BYTES = 512 * MB
ENTRIES = 10_000
NESTING = 3
CELLS = 2_000
CODE_BYTES = 1 * MB
TEXT_CELL_BYTES = 10_000
"""A longer Markdown cell is not searched for an answer."""
CHECK_OUTPUT_BYTES = 100_000
"""How much of the end of a check's saved output is searched for its verdict."""
COPIES = 8
SIDE_FILES = 100
SIDE_BYTES = 32 * MB
"""Of the files handed in beside a notebook, the smallest are given to it, up to these."""
DOWNLOAD_ENTRIES = 100_000
TABLE_BYTES = 64 * MB
ROWS_ABOVE_HEADER = 30

# Seconds count only while the child runs or blocks, never while it waits for a core.
GLANCE_SECONDS = 0.1
FAITHFUL_GLANCE_SECONDS = 0.75
"""For each top-level statement at first. One that can reach an answer then gets PATIENT_SECONDS."""
PATIENT_SECONDS = 20.0
CALL_SECONDS = 1.0
QUICK_USES = 100
"""An aided call that crosses the wall more often, and runs out of time, may have lost it there."""
BATCH_SECONDS = 0.05
"""After this, a batch's other calls are made one by one, so that each has its whole time."""
STOCK_PATIENT_SECONDS = 120.0
"""For a statement or a call, in an assignment that is graded as stock Otter would."""
PATIENCES_IN_ALL = 5
MOST_MINUTES = 120
STARVED_SECONDS = 900
"""By the wall clock, beyond four times a step's limit, on a machine that is too busy to run it."""
RESTARTS = 60
CHECKS_TRIED = 3
CHECKS_OF_ONE_QUESTION = 20
"""If a stock notebook has more, the question is graded at its end."""

MEMORY_MB = 400
STOCK_MEMORY_MB = 2048
HEADROOM_BYTES = 32 * MB
"""What a top-level statement must leave for the answers."""
COPIED_SUPPORT_BYTES = 8 * MB
WRITTEN_FILE_BYTES = 16 * MB
WRITTEN_BYTES = 96 * MB
WRITTEN_FILES = 300
"""Folders and side files count too."""
OPEN_FILES = 32
THREADS = 64
PRINTED_CHARACTERS = 1 * MB
"""Output is thrown away. A cell that prints more than this is only mentioned in the feedback."""

REPLY_BYTES = 16 * MB
BATCH_BYTES = 256 * 1024
"""A batch's replies share one message, so a case with larger results calls one at a time."""
MESSAGES_PER_STEP = 50_000
USES_PER_CASE = 200_000
BYTES_PER_CASE = 512 * MB
HANDLES = 200_000
NESTED_CALLS = 30
TEXT_CHARACTERS = 1_000
SHOWN_CODE_CHARACTERS = 6_000
SHOWN_CELL_CHARACTERS = 50_000
SHOWN_OUTPUTS = 30
PICTURE_CHARACTERS = 8 * MB
"""Of what a marker is shown. What is left out is said to be, and the file can be downloaded."""
HINT_CHARACTERS = 2_000
NOTES = 10
DEPARTURES = 1_000
