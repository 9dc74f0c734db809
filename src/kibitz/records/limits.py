"""Limits on input, all far above real files. The core limits plies and PGN variation depth."""

#: Characters in one game, and so in one line or comment.
MAX_GAME_TEXT = 8_000_000
#: How far the end of a longer one is sought. A few packed kilobytes can unpack for minutes.
MAX_PASSED_TEXT = 2 * MAX_GAME_TEXT
#: Archives and compression within each other; a .tar.xz counts twice.
MAX_NESTING = 8
MAX_VARIATION_DEPTH = 500

TOO_LARGE = f"a game, line or comment is over the limit of {MAX_GAME_TEXT:,} characters"
ENDLESS = f"{TOO_LARGE}, and so far over it that the rest of the file was not read"
