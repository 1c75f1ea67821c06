"""All that is ever guessed from a name: what a function does whose code cannot be seen.

Each pattern is tried on the dotted name of the call. A finding that rests on one of them is an inferred one.
"""

import re

# It only shows what it is given.
DISPLAYS = re.compile(
    r"(^|\.)_?(p?print\w*|debug|info|warn|warning|error|exception|critical|trace|log|s?echo|display)$"
)
RENDERS = re.compile(r"std(out|err)|format|render|markdown|caption|add_row|\bst(reamlit)?\.|\brich\.|show|plot")
# It, or the key that it is given, measures the context's size, for which the top-level count is the right one.
GAUGES = re.compile(r"context|window|ctx|size|occup|fill|full|peak|remain|headroom|trajectory", re.IGNORECASE)
# It is a constant that the stop reason is compared with, and so may be that of a pause.
NAMES_PAUSE = re.compile(r"(^|\.)([A-Z][A-Z0-9_]*|\w*(?i:compact|pause)\w*)$")
# It gives another result each time.
VARIES = re.compile(r"(input|question|prompt|read\w*|recv\w*|receive\w*|next|ask|random|auto|uuid4|now|time|pop)$")
# It changes the object that it is called on.
CONFIGURES = re.compile(r"(add|set|with|use|enable|register|configure|option)(?![a-z])")
# It keeps what it is given, unless it only passes that on.
STORES = re.compile(
    r"save|insert|update|upsert|stor[ei]|persist|(?<![a-z])put|push|create|execute|query|dump|write_?(file|text)|add|append"
    r"|\.(set|run|values)\w*\W*$",
    re.IGNORECASE,
)
RELAYS = re.compile(r"Stream|Response|std(out|err)")
WRITES_FILE = re.compile(r"open\w*\(\)\.write\w*$")
# It sends the request that it is given.
SENDS = re.compile(r"create|stream|send|post|fetch|invoke|complet|chat|call|request|generate|messages", re.IGNORECASE)
# It is given a part of an edit, or a pattern to find one by.
RESHAPES = re.compile(r"[mM]erge|[cC]lone|[cC]opy|^(defaults|defu|assign|extend|produce|set$|find|match|filter|some)")
