"""Facts about the Claude API, as JSON files. `docs/data.md` says where they come from."""

import json
import os
from functools import cache
from typing import Any


@cache
def load(name: str) -> Any:
    """The content of `<name>.json`, shared between callers."""
    with open(os.path.join(os.path.dirname(__file__), f"{name}.json"), encoding="utf-8") as file:
        return json.load(file)
