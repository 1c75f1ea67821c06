"""The kinds of value that made-up replies are built from."""

from compactlint.base.source import Span
from compactlint.interp.guards import ALWAYS
from compactlint.interp.mappings import stamp
from compactlint.interp.values import Entry, Item, Items, Native, Option, Record, Unknown, Value, record


def as_read_at(value: Value, span: Span) -> Value:
    """A part of the reply, remembering where the code got hold of it."""
    return stamp(value, span) if type(value) is Unknown else value


def returning(value: Value) -> Native:
    """A method without effects."""
    return Native(lambda arguments: as_read_at(value, arguments.span))


def define_methods(owner: Record, **results: Value) -> None:
    owner.entries.update({name: Entry(returning(value)) for name, value in results.items()})


def open_record(class_name: str = "", /, **values: Value) -> Record:
    """An object that has other attributes too, which tell nothing about the reply."""
    made = record(None, **values)
    made.class_name = class_name
    made.rest.append((ALWAYS, Unknown(None)))
    return made


def guarded(*values: Option) -> Items:
    """A list in which each element is there under its own condition."""
    made = Items(None)
    made.items = [Item(guard, value) for guard, value in values]
    return made
