"""The kinds of value that made-up replies are built from."""

from compactlint.clients.bodies import list_of, open_ended
from compactlint.interp.mappings import read_at
from compactlint.interp.values import Entry, Item, Items, Native, Option, Record, Value, record


def returning(value: Value) -> Native:
    """A method without effects."""
    return Native(lambda arguments: read_at(value, arguments.span))


def define_methods(owner: Record, **results: Value) -> None:
    owner.entries.update({name: Entry(returning(value)) for name, value in results.items()})


def open_record(class_name: str = "", /, **values: Value) -> Record:
    """An object that has other attributes too, which tell nothing about the reply."""
    made = record(None, **values)
    made.class_name = class_name
    return open_ended(made)


def guarded(*values: Option) -> Items:
    """A list in which each element is there under its own condition."""
    return list_of([Item(guard, value) for guard, value in values])
