"""How much work the analysis may do. Past a limit a value is unknown, or the run is reported as cut short."""

STEPS = 400_000  # nodes evaluated from one entry point
SEED_STEPS = 2_000_000  # nodes evaluated for one file that mentions a feature
GUARD_WORK = 400  # decision nodes visited to combine two conditions
TEST_NODES = 40  # decision nodes in the condition of one `if`
CALL_DEPTH = 14
OPTIONS = 48  # alternatives of one value
COMBINATIONS = 24  # alternatives of one operation's operands, multiplied
ITEMS = 512  # elements of one list
UNROLLED = 40  # iterations of one loop
TEXT = 200_000  # characters of one string
TEXT_PARTS = 256
NUMBER = 10**18
REACHABLE = 2_000  # values visited below one value

EAGER_TEXT = 5_000  # characters of code followed before anything is known to need them
FOLLOWED_TEXT = 150_000  # characters of code followed because it is handed a request or a reply
PASSES = 6  # reruns of an entry point, each following the calls that the last one turned out to need
CALLER_LEVELS = 4  # from a request up to its callers
HOPS = 8  # from a mention through the names that carry it
ENTRY_POINTS = 60  # for one file that mentions a feature, beyond those in the file itself
CANDIDATE_FILES = 24  # searched for the users of one name


class LimitError(Exception):
    """The message names the limit that was reached."""
