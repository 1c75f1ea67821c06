"""The word search that chooses which definitions to parse. What a word means there is the IR's to say."""

from compactlint.base.source import Span

IMPORT_WORDS = ("import", "import_module", "require")


def occurrences(word: str, within: Span) -> list[Span]:
    text, found = within.source.text, []
    start = text.find(word, within.start, within.end)
    while start >= 0 and word:
        end = start + len(word)
        if not _is_word(text[start - 1 : start]) and not _is_word(text[end : end + 1]):
            found.append(Span(within.source, start, end))
        start = text.find(word, end, within.end)
    return found


def _is_word(character: str) -> bool:
    return character.isalnum() or character in ("_", "$")
