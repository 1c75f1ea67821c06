"""How a client spells the API's keys, so that messages and fixes speak as the user writes."""

import json

from msgspec import Struct, field

from compactlint.base.families import PYTHON
from compactlint.base.source import Language


class Spelling(Struct, frozen=True):
    renamed: dict[str, str] = field(default_factory=dict)
    is_camel: bool = False
    whole_reply: str = "`response.content`"  # what to put back into the history
    passes: str = "`usage.iterations`"

    def key(self, wire_key: str) -> str:
        return self.renamed.get(wire_key) or (camel_case(wire_key) if self.is_camel else wire_key)


WIRE = Spelling()


def camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.capitalize() for word in others)


def sample(key: str, value: object, language: Language) -> str:
    """An entry as a file in this language would write it, in backticks."""
    if language is Language.TOML:
        return f"`{key} = {_sample(value, ' =', quote_keys=False)}`"
    quoted = language.family is PYTHON or language in (Language.JSON, Language.JSON_LINES)
    return f"`{json.dumps(key) if quoted else key}: {_sample(value, ':', quote_keys=quoted)}`"


def _sample(value: object, separator: str, *, quote_keys: bool) -> str:
    if not isinstance(value, dict):
        return json.dumps(value)
    entries = ", ".join(f"{json.dumps(k) if quote_keys else k}{separator} {json.dumps(v)}" for k, v in value.items())
    return f"{{{entries}}}" if quote_keys else f"{{ {entries} }}"
