"""Limits on input, each well above real use."""

MAX_RECORD_BYTES = 128 << 20
MAX_ID_CHARACTERS = 220
MAX_METADATA_CHARACTERS = 500
MAX_ARCHIVE_DEPTH = 4
MAX_ARCHIVE_MEMBERS = 1_000_000
# Chat logs shrink about 5 to 20 times. Any file may expand to the allowance, and beyond it by the ratio.
EXPANSION_ALLOWANCE_BYTES = 256 << 20
MAX_EXPANSION_RATIO = 200
BYTES_A_LINE = 64  # A line takes time to read however short it is, so each counts as this much more.
MAX_BAD_RECORDS_IN_A_ROW = 10_000

RECORD_TOO_LARGE = f"The record is larger than {MAX_RECORD_BYTES >> 20} MB."
NESTED_TOO_DEEPLY = "The record is nested too deeply (the limit is about 1,000 levels)."
CUT_OFF = "The file is cut off here. The whole records before this place were read."
