"""How much work the analysis may do. Past a budget a value is unknown, and the rules that need it are unchecked.

Work is counted in steps, never in seconds or characters, so a result depends neither on the machine nor on the layout.
A step is one node of the IR evaluated, or as much work on conditions.
"""

STEPS = 100_000  # from one entry point
CALL_STEPS = 12_000  # in one call that is handed a config or a reply, or whose result a request needs
HELPER_STEPS = 600  # in all the other calls and imports of a run, which are deferred once that is spent
REPEAT_STEPS = 20_000  # spent on an entry point, after which no turn and no pass is repeated
SEARCH_STEPS = 70_000  # from one file, for callers and histories; and as much again to find the calls that send
FILE_STEPS = 150  # charged for opening a file
FILES = 24  # opened for a name that no import leads to, or for the readers of what a fix changes
CALL_DEPTH = 40
ALTERNATIVES = 48  # of one value or one operation, and iterations of one loop
ELEMENTS = 512  # of one list, and pieces of one string
TEXT = 200_000  # characters of one string
VISITS = 3_000  # to the values below one value, or to the expressions that may read what a fix changes


class LimitError(Exception):
    """The message names the budget that was reached."""
