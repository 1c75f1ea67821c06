"""Lowers YAML from the parser's events. PyYAML's own composer would overflow the stack on deep nesting."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from compactlint.base.source import Source, Span, UnreadableError
from compactlint.syntax import ir
from compactlint.syntax.data.document import InvalidDataError, check_depth, unparsable
from compactlint.syntax.limits import MAX_ALIASED, TOO_ALIASED, stack_room

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD = "tag:yaml.org,2002:"
_TYPED = frozenset({"bool", "float", "int", "null"})
_TEXTUAL = frozenset({"str", "timestamp", "value", "merge"})
_PLAIN_COLLECTIONS = frozenset({None, "!", f"{_STANDARD}map", f"{_STANDARD}seq"})

_PROPERTIES = re.compile(r"(?:[&!]\S*+(?:\s|#[^\r\n]*+)*+)*+")  # an anchor and a tag
_EXPONENT = re.compile(r"[-+]?\d[\d.]*[eE][-+]?\d+")  # a string in YAML 1.1, and a number in 1.2
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_COMMENT_OR_MARKUP = re.compile(rf"{_COMMENT.pattern}|(?P<markup>(?<!\$)\{{\{{|\{{%|\{{#)")
_FIRST_LINE = re.compile(r"[^\r\n]*")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


def _events(source: Source) -> Iterator[Any]:
    depth = 0
    try:
        for event in yaml.parse(source.text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            check_depth(depth)
            yield event
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        is_tab = source.text.startswith("\t", offset)
        raise InvalidDataError(offset, "indented with a tab" if is_tab else str(error.problem)) from error
    except yaml.YAMLError as error:
        character = _UNPRINTABLE.search(source.text)
        raise InvalidDataError(character.start() if character else 0, "a control character") from error


def _range(event: Any) -> tuple[int, int]:
    return event.start_mark.index, event.end_mark.index


@stack_room()
def lower(source: Source) -> ir.Module:
    documents: list[ir.Node] = []
    events = _events(source)
    try:
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                documents.append(_Document(source, events).node(next(events)))
    except InvalidDataError as error:
        return unparsable(source, error.offset, f"not valid YAML: {error.reason}", tuple(documents))
    return ir.Module(source, tuple(documents), [])


class _Document:
    def __init__(self, source: Source, events: Iterator[Any]) -> None:
        self._source = source
        self._events = events
        self._anchors: dict[str, ir.Node] = {}
        self._heights: dict[ir.Node, int] = {}  # aliases can nest deeper than the text does
        self._sizes: dict[ir.Node, int] = {}  # the values in a collection, with its aliases written out
        self._aliased = 0
        self._end = 0  # of the last thing written; a block's own end lies past its trailing comments
        self._resolver: Any = yaml.resolver.Resolver()
        self._constructor: Any = yaml.constructor.SafeConstructor()

    def node(self, event: Any, *, is_key: bool = False) -> ir.Node:
        start, end = _range(event)
        if isinstance(event, yaml.AliasEvent):
            self._end = end
            return self._alias(event.anchor, start)
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(self._source.text, start, end)):
            start = properties.end()
        if event.anchor:  # what an alias within the anchored node finds
            self._anchors[event.anchor] = ir.Opaque(Span(self._source, start, start))
        if isinstance(event, yaml.ScalarEvent):
            self._end = start + len(self._source.text[start:end].rstrip())
            node = self._scalar(event, Span(self._source, start, self._end), is_key)
        else:
            node = self._collection(event, start)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, anchor: Any, start: int) -> ir.Node:
        """The node is shared, but whatever walks the tree meets it once for each alias."""
        if anchor not in self._anchors:
            raise InvalidDataError(start, "an alias has no anchor")
        node = self._anchors[anchor]
        self._aliased += self._sizes.get(node, 1)
        if self._aliased > MAX_ALIASED:
            raise UnreadableError(TOO_ALIASED)
        return node

    def _scalar(self, event: Any, span: Span, is_key: bool) -> ir.Node:
        text = event.value
        tag = event.tag or self._resolver.resolve(yaml.ScalarNode, text, event.implicit)
        kind = tag.removeprefix(_STANDARD)
        if is_key and not event.tag:  # a request is JSON, whose keys are all strings
            return ir.Constant(span, text)
        if kind in _TYPED:
            with suppress(ValueError, LookupError, OverflowError):
                construct = self._constructor.yaml_constructors[tag]
                return ir.Constant(span, construct(self._constructor, yaml.ScalarNode(tag, text)))
        is_uncertain = event.implicit[0] and _EXPONENT.fullmatch(text)
        return ir.Constant(span, text) if kind in _TEXTUAL and not is_uncertain else ir.Opaque(span)

    def _collection(self, event: Any, start: int) -> ir.Node:
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        items: list[ir.Node] = []
        pairs: list[ir.Pair] = []
        while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
            items.append(self.node(inner, is_key=is_mapping))
            if is_mapping:
                items.append(self.node(next(self._events)))
                pairs.append(ir.Pair(Span(self._source, _range(inner)[0], self._end), *items[-2:]))
        bracket, end = _range(inner)
        if event.flow_style and bracket < end:
            self._end = end
        span = Span(self._source, start, self._end)
        node = _mapping(span, pairs) if is_mapping else ir.Sequence(span, tuple(items))
        if event.tag not in _PLAIN_COLLECTIONS:
            node = ir.Opaque(span, (node,))
        self._heights[node] = 1 + max((self._heights.get(item, 0) for item in items), default=0)
        self._sizes[node] = 1 + sum(self._sizes.get(item, 1) for item in items)
        check_depth(self._heights[node])
        return node


def _mapping(span: Span, pairs: list[ir.Pair]) -> ir.Node:
    """Later entries win in the IR. In YAML a mapping's own entries win, and then the earliest merged ones."""
    if any(isinstance(pair.key, ir.Mapping) for pair in pairs):  # as `{{ placeholder }}` parses
        return ir.Opaque(span)
    merged: list[ir.Spread] = []
    own: list[ir.Pair] = []
    for pair in pairs:
        if pair.key.span.text == "<<":
            values = pair.value.items if isinstance(pair.value, ir.Sequence) else (pair.value,)
            merged += (ir.Spread(pair.span, value) for value in reversed(values))
        else:
            own.append(pair)
    return ir.Mapping(span, (*merged, *own))


def _outside_strings(source: Source, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Matches outside quoted and block scalars. From a syntax error on, everything counts as outside."""
    text, position = source.text, 0
    with suppress(InvalidDataError, UnreadableError):
        for event in _events(source):
            if isinstance(event, yaml.ScalarEvent) and event.style:
                start, end = _range(event)
                if event.style in "|>" and (header := _FIRST_LINE.match(text, start)):
                    start = header.end()
                yield from pattern.finditer(text, position, start)
                position = end
    yield from pattern.finditer(text, position)


def find_comments(source: Source) -> list[Span]:
    return [Span(source, *match.span()) for match in _outside_strings(source, _COMMENT)]


def has_markup(source: Source) -> bool:
    return any(match["markup"] for match in _outside_strings(source, _COMMENT_OR_MARKUP))
