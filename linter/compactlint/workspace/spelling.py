"""Says which valid name a wrong one was probably meant to be."""

from collections.abc import Collection
from difflib import get_close_matches

from compactlint.base.registry import rule_names


def nearest(word: str, names: Collection[str]) -> str | None:
    return next(iter(get_close_matches(word.lower().replace("_", "-"), names, n=1)), None)


def unknown(kind: str, word: str, names: Collection[str], otherwise: str = "") -> str:
    meant = nearest(word, names)
    hint = f"did you mean `{meant}`?" if meant else otherwise or f"expected one of {', '.join(names)}"
    return f"unknown {kind} `{word}`; {hint}"


def unknown_rule(word: str) -> str:
    return unknown("rule", word, rule_names(), "`compactlint explain` lists the rules")
