"""How much work the analysis may do. Past a limit a value is unknown, or the run is reported as cut short."""

STEPS = 200_000  # nodes evaluated from one entry point, and a share of the work on conditions
HELPER_STEPS = 1_500  # in one call that was handed nothing of interest
WANTED_STEPS = 6_000  # in one call whose result a request needs
HANDLER_STEPS = 20_000  # in one call that was handed a config or a reply
RERUN_STEPS = 25_000  # spent on earlier passes over an entry point, after which one more is the last
ROUND_STEPS = 20_000  # spent in a run, after which no second turn of the conversation is played
ENTRY_STEPS = 1_500  # charged for each file that is opened in a search for users
BETA_STEPS = 30_000  # for a file that mentions only a beta
SEED_STEPS = 200_000  # for one file that mentions a feature, after which its configs' users are not followed
CALLER_STEPS = 100_000  # likewise, for the callers of a request that has been found
ATTEMPTS = 8  # the latest, whose failure may be why a loop goes round again
CALL_DEPTH = 24
OPTIONS = 48  # alternatives of one value
UNKNOWN_OPTIONS = 3  # of those, the ones about which nothing is known
COMBINATIONS = 24  # alternatives of one operation's operands, multiplied
ITEMS = 512  # elements of one list
UNROLLED = 40  # iterations of one loop
TEXT = 200_000  # characters of one string
TEXT_PARTS = 256
NUMBER = 10**18
REACHABLE = 2_000  # values visited below one value

EAGER_TEXT = 5_000  # characters of code followed before anything is known to need them
FOLLOWED_TEXT = 80_000  # characters of code followed because it is handed a request or a reply
SHORT_FUNCTION = 500  # characters
PASSES = 6  # reruns of an entry point, each following the calls that the last one turned out to need
CALLER_LEVELS = 4  # from a request up to its callers
HOPS = 8  # from a mention through the names that carry it
SIBLINGS = 8  # other functions that are run on a shared history
READERS = 3_000  # expressions visited in the search for all that reads what a fix changes
READER_DEPTH = 100  # nodes around an expression in that search
READING_FILES = 100  # opened for one name in that search
CANDIDATE_FILES = 24  # searched for the users of one name


class LimitError(Exception):
    """The message names the limit that was reached."""
