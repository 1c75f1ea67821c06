"""One description for each family of languages. The evaluator asks for a trait, never for a language.

Only what is one language's own, such as its library or how a fix is spelled in it, compares the family itself.
"""

from msgspec import Struct


class Family(Struct, frozen=True, eq=False):
    name: str
    importers: str  # the name of the family whose files may import one of these
    rebinding_keyword: str = ""  # without which a function cannot assign to a global
    has_packages: bool = False  # a module may be a folder, whose files are its attributes
    has_exports_object: bool = False  # CommonJS's `module.exports`
    has_block_scope: bool = False
    has_undefined: bool = False  # what is left out, or not returned, is absent rather than None or an error
    empty_is_true: bool = False  # of a list or a mapping
    has_keyword_arguments: bool = False  # or else named options are passed as one object
    has_this: bool = False  # a call binds its receiver to `this`, rather than to the first parameter
    has_callable_super: bool = False  # `super()` runs the base's constructor, rather than standing for the base
    has_instance_fields: bool = False  # a class body declares each instance's fields, rather than being a scope
    decorators_wrap: bool = False  # a decorator is a plain call, whose result replaces the definition


PYTHON = Family(
    "Python",
    importers="Python",
    rebinding_keyword="global",
    has_packages=True,
    has_keyword_arguments=True,
    decorators_wrap=True,
)
JAVASCRIPT = Family(
    "JavaScript",
    importers="JavaScript",
    has_exports_object=True,
    has_block_scope=True,
    has_undefined=True,
    empty_is_true=True,
    has_this=True,
    has_callable_super=True,
    has_instance_fields=True,
)
DATA = Family("data", importers="JavaScript")
