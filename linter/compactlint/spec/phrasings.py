"""Reads custom summary instructions: whether they forbid tool calls, and whether they ask for a summary."""

import re
import unicodedata
from functools import cache, lru_cache

from compactlint.spec.data import load

_TERM = re.compile(r"<([a-z_]+)>")
_LEAST_COMMON_SHARE = 0.15  # of a text's words, for it to count as written in a language
_FOREIGN_PHRASE = 16  # this many letters of another script may say what we are looking for
_LETTERS_PER_CHARACTER = 4  # a Chinese, Japanese or Korean character says about as much as this many Latin letters


def forbids_tools(text: str) -> bool | None:
    """None when the text is in a language that the phrasings lack."""
    return _says("forbids_tools", text)


def asks_for_summary(text: str) -> bool | None:
    """Whether it asks for a summary or says what to keep. None when it is in a language that the phrasings lack."""
    return _says("asks_for_summary", text)


def no_tools_sentence(text: str) -> str:
    """A sentence that forbids tool calls, in the language of `text`, or else in English."""
    return str(load("phrasings")["languages"][_language_of(_fold(text)) or "English"]["sentence"])


@lru_cache(maxsize=256)
def _says(question: str, text: str) -> bool | None:
    folded = _fold(text)
    # Prompts mix languages, so each one whose cue occurs in the text gets a hearing.
    for name, language in load("phrasings")["languages"].items():
        is_unwritable = "script" in language and folded.isascii()  # a script's letters are slow to compile
        if not is_unwritable and re.search(language["cues"][question], folded):
            heard = folded
            if question == "forbids_tools" and "look_alikes" in language:
                heard = _pattern(name, "look_alikes").sub(".", folded)
            if _pattern(name, question).search(heard):
                return True
    return False if _language_of(folded) else None


@cache
def _pattern(name: str, key: str) -> re.Pattern[str]:
    language = load("phrasings")["languages"][name]

    def expand(pattern: str) -> str:
        return _TERM.sub(lambda term: f"(?:{expand('|'.join(language['terms'][term[1]]))})", pattern)

    return re.compile(expand("|".join(language[key])))


def _fold(text: str) -> str:
    """Lower case, with no accents, emphasis marks, curly apostrophes or runs of white space."""
    bare = re.sub('[\u0300-\u036f*`"“”]', "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.sub("[‘’ʼ]", "'", unicodedata.normalize("NFC", bare)).replace("_", " ").split())


def _language_of(folded: str) -> str | None:
    phrasings = load("phrasings")
    latin = len(re.findall("[a-z]", folded))
    east_asian = 0 if folded.isascii() else len(re.findall(phrasings["east_asian_letters"], folded))
    foreign = sum(map(str.isalpha, folded)) - latin - east_asian
    if foreign >= _FOREIGN_PHRASE or foreign > latin + east_asian:
        return None
    languages = phrasings["languages"]
    if east_asian * _LETTERS_PER_CHARACTER > latin:
        scripts = {name: language["script"] for name, language in languages.items() if "script" in language}
        return next((name for name, script in scripts.items() if re.search(script, folded)), None)
    words = re.findall(r"[^\W\d]+", folded)
    scores = {name: _count(words, language.get("common_words", "")) for name, language in languages.items()}
    best = max(scores, key=scores.__getitem__)
    is_rivalled = any(_count(words, common) > scores[best] for common in phrasings["other_languages"].values())
    return str(best) if words and scores[best] >= _LEAST_COMMON_SHARE * len(words) and not is_rivalled else None


def _count(words: list[str], vocabulary: str) -> int:
    known = set(vocabulary.split())
    return sum(word in known for word in words)
