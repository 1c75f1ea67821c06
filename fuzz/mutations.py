"""Changes to the fixtures. Most swap like for like, so that the result parses and reaches the analysis."""

import keyword
import re
from collections.abc import Callable
from functools import cache
from random import Random

from compactlint.base.families import DATA, JAVASCRIPT, PYTHON
from compactlint.base.source import Language, language_of
from fuzz.projects import CORPUS, Project

Mutation = Callable[[Random, str, Language], str]

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_TOKEN = re.compile(rf"(?P<string>{_STRING})|(?P<number>\d[\d_]*)|(?P<name>[A-Za-z_]\w*)|(?P<mark>[^\w\s])")
_RESERVED = {*keyword.kwlist, "const", "let", "function", "export", "new", "of", "interface", "type", "extends"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_NOISE = [*"\ufeff\r\t\f\0\\\"'`#&*!|>%@:,=()[]{}é压😀\u2028\x85\x1b", "\r\n", "\n", "/*", "${", '"""', "---\n", "\\u"]

# In each form, `§` stands for the value that it replaces and `¤` for another one from the same file.
_DATA_FORMS = '[] {} "" 0 -1 1.5 1e999 99999999999999999999999 true [§] [§,¤] "\\ud800" "压缩😀" "{0}%s\\n"'
_CODE_FORMS = f"""{_DATA_FORMS} (§) §[0] §[-1] §[¤] §(¤) §() §+¤ §*¤ §/0 §%¤ §**¤ §<<¤ §-¤ §|¤ -§ §==¤ §<¤ §.content
    §.pop() §.pop(¤) §.get() §.split(¤) §.join(¤) §.replace(¤,¤) §.keys() §.values() §.sort() §.reverse()"""
_PYTHON_FORMS = """None ... b"x" 1j () (§,) {§} {§:¤} [*§] {**§} §[¤:] §[::0] §[::-1] §[:¤] §//¤ f"{§}" f"{§!r:{¤}}"
    (§·if·¤·else·¤) (§·or·¤) (§·and·¤) (not·§) (§·in·¤) (lambda:§) (lambda·x=§:x)() (x:=§) (await·§) (yield·§)
    [x·for·x·in·§] [§·for·x·in·¤·if·x] {k:v·for·k,v·in·§} dict(§) dict(§,**¤) list(§) int(§) float(§) str(§) len(§)
    min(§) max(§,¤) sum(§) round(§,¤) range(§) range(§,¤,¤) zip(§,¤) enumerate(§,¤) sorted(§) next(§) getattr(§,¤)
    isinstance(§,¤) super() type(§) §.format(¤) §.items() §.update(¤) §.insert(¤,¤) §.extend(§) §.append(§)
    §.setdefault(¤) §.copy() §.strip(¤) §.startswith(¤) json.loads(§) json.dumps(§) os.getenv(§,¤) ¤(*§) ¤(**§)"""
_JAVASCRIPT_FORMS = """null undefined NaN 1n 0x10 /(/ [,§] [...§] ({...§}) ({[§]:¤}) ({get·x(){return·§}}) `${§}` §?.[¤]
    (¤?§:¤) (§??¤) (§||¤) (§&&¤) !§ (§,¤) (§=¤) §++ (typeof·§) (delete·§) (await·§) (()=>§) (({x=§})=>x)() new·§(¤)
    §.length §.map(x=>¤) §.filter(¤) §.find(¤) §.reduce(¤) §.flatMap(¤) §.slice(¤,¤) §.splice(¤) §.at(¤) §.push(§)
    §.concat(¤) §.includes(¤) §.repeat(¤) §.then(¤) §.bind() §.call() Object.assign() Object.assign(§,¤) Number(§)
    Object.entries(§) Object.fromEntries(§) Array.from(§) JSON.parse(§) JSON.stringify(§) parseInt(§,¤) Math.min()
    Math.floor(§) new·Map(§) new·Set(§) structuredClone(§) require(§) import(§) this super.x ¤(...§)"""
_YAML_FORMS = "~ &a·§ *a &a·[*a] !!str·§ !x·§ {<<:·§} {?·§} 0o7 1:30 2026-01-01 .inf |"


def mutate(random: Random, *, is_rough: bool) -> Project:
    """A fixture with a few changes. Rough ones include those that break the syntax."""
    project = dict(random.choice(CORPUS))
    readable = [(name, language) for name in project if (language := language_of(name))]
    for _ in range(random.randint(1, 5)):
        name, language = random.choice(readable)
        mutation = random.choice(_GENTLE + _ROUGH if is_rough else _GENTLE)
        project[name] = mutation(random, project[name] or "\n", language)
    return project


def _values(text: str) -> list[tuple[int, int]]:
    """The ranges of literals, names and bracketed collections, apart from keys, targets and parameters."""
    found, opened = [], []
    for token in _TOKEN.finditer(text):
        if token[0] in _CLOSERS:
            opened.append(token)
        elif opened and token[0] == _CLOSERS[opened[-1][0]]:
            found.append((opened.pop().start(), token.end()))
        elif token.lastgroup != "mark" and token[0] not in _RESERVED:
            found.append(token.span())
    return [
        (start, end)
        for start, end in found
        if re.search(r"([=:,(\[-]|return| in| if)\s*$", text[max(start - 24, 0) : start])
        and not re.match(r"\s*[=:]", text[end : end + 3])
        and not re.match(r"\s*(async def|def|from|import|class) ", text[text.rfind("\n", 0, start) + 1 : start])
    ] or [(0, 0)]


@cache
def _forms(language: Language) -> list[str]:
    extra = _YAML_FORMS if language is Language.YAML else ""
    if language.family is not DATA:
        extra = f"{_CODE_FORMS} {_PYTHON_FORMS if language.family is PYTHON else _JAVASCRIPT_FORMS}"
    return [form.replace("·", " ") for form in f"{_DATA_FORMS} {extra}".split()]


@cache
def _donors(language: Language) -> list[str]:
    return [text for project in CORPUS for name, text in project.items() if language_of(name) is language and text]


def _wrap_value(random: Random, text: str, language: Language) -> str:
    values = _values(text)
    start, end = random.choice(values)
    form = random.choice(_forms(language))
    new = re.sub("[§¤]", lambda hole: text[start:end] if hole[0] == "§" else text[slice(*random.choice(values))], form)
    return text[:start] + new + text[end:]


def _splice_value(random: Random, text: str, language: Language) -> str:
    donor = random.choice([text, random.choice(_donors(language))])
    start, end = random.choice(_values(text))
    return text[:start] + donor[slice(*random.choice(_values(donor)))] + text[end:]


def _swap_token(random: Random, text: str, language: Language) -> str:
    tokens = [token for token in _TOKEN.finditer(text) if token.lastgroup != "mark" and token[0] not in _RESERVED]
    if not tokens:
        return text
    old = random.choice(tokens)
    new = random.choice([token for token in tokens if token.lastgroup == old.lastgroup])
    return text[: old.start()] + new[0] + text[old.end() :]


def _move_line(random: Random, text: str, language: Language) -> str:
    """Drop a line, or put a whole one from here or from another fixture before it."""
    lines = text.splitlines(keepends=True)
    donor = random.choice([text, random.choice(_donors(language))]).splitlines()
    at = random.choice([index for index, line in enumerate(lines) if _is_whole(line)] or [0])
    alike = [line for line in donor if _is_whole(line) and line.endswith(",") == lines[at].endswith(",\n")]
    indent = lines[at].removesuffix(lines[at].lstrip(" "))
    lines[at] = f"{indent}{random.choice(alike).strip()}\n{lines[at]}" if alike and random.randrange(3) else ""
    return "".join(lines)


def _is_whole(line: str) -> bool:
    is_balanced = all(line.count(opener) == line.count(closer) for opener, closer in _CLOSERS.items())
    return is_balanced and bool(line.strip()) and not line.rstrip().endswith(":")


def _change_layout(random: Random, text: str, language: Language) -> str:
    comment = "//" if language.family is JAVASCRIPT or language is Language.JSON else "#"
    old, new = random.choice(
        [
            (r"\r?\n", "\r\n"),
            ("    ", "\t"),
            (r",\n", f",  {comment} é, ] }}\n"),
            (r",(\s*[\]})])", r"\1"),
            (r"([\[{(,])\n\s*", r"\1"),
            (r"([\[{,]) ?", "\\1\n        "),
            ('"', "'"),
            (r"\n\Z", ""),
            (r"\A\ufeff?", "\ufeff"),
        ]
    )
    return re.sub(old, new, text, count=random.choice([0, 0, 3]))


def _insert_noise(random: Random, text: str, language: Language) -> str:
    at = random.randrange(len(text))
    return text[:at] + random.choice(_NOISE) * random.choice([1, 1, 1, 2, 150]) + text[at:]


def _splice_text(random: Random, text: str, language: Language) -> str:
    donor = random.choice(_donors(language))
    at, start = random.randrange(len(text)), random.randrange(len(donor))
    return text[:at] + donor[start : start + random.randrange(80)] + text[at + random.choice([0, 1, 9, len(text)]) :]


_GENTLE: list[Mutation] = [
    _wrap_value,
    _wrap_value,
    _wrap_value,
    _splice_value,
    _swap_token,
    _move_line,
    _change_layout,
]
_ROUGH: list[Mutation] = [_insert_noise, _splice_text]
