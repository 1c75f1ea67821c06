"""Rewrites of TypeScript and JavaScript."""

import posixpath

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Parser

from rules.metamorphic.text import SENDS, Edit, Use, as_ascii, insert, words_in

GRAMMARS = {".ts": tree_sitter_typescript.language_typescript, ".tsx": tree_sitter_typescript.language_tsx}
DECLARED_FUNCTIONS = {"function_declaration", "generator_function_declaration"}
FUNCTIONS = {*DECLARED_FUNCTIONS, "function_expression", "generator_function", "arrow_function", "method_definition"}
CLASSES = {"class_declaration", "abstract_class_declaration"}
DECLARATIONS = {*DECLARED_FUNCTIONS, *CLASSES, "variable_declarator", "enum_declaration"}
TYPES = {"interface_declaration", "type_alias_declaration"}
SHORTHANDS = {"shorthand_property_identifier", "shorthand_property_identifier_pattern"}
LISTS = {"arguments", "array", "object", "formal_parameters", "named_imports", "object_pattern"}
# Frameworks look these up by name.
CONVENTIONAL = {"GET", "POST", "PUT", "PATCH", "DELETE", "handler", "loader", "action", "config", "default"}


class Module:
    suffixes = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
    comment = " // {}"

    def __init__(self, path, content):
        self.path, self.content = path, content
        suffix = posixpath.splitext(path)[1].replace(".mts", ".ts").replace(".cts", ".ts")
        parser = Parser(Language(GRAMMARS.get(suffix, tree_sitter_javascript.language)()))
        self.root = parser.parse(as_ascii(content)).root_node
        if self.root.has_error:
            raise SyntaxError(f"{path} does not parse")
        self.nodes = list(walk(self.root))

    def source(self, node):
        return self.content[node.start_byte : node.end_byte] if node else ""

    def of_type(self, *types):
        return [node for node in self.nodes if node.type in types]

    def meaning(self):
        return [
            (node.type, node.text if node.child_count == 0 else None)
            for node in self.nodes
            if node.type not in ("comment", '"', "'")
        ]

    def statements(self):
        blocks = self.of_type("program", "statement_block", "class_body", "switch_case", "switch_default")
        return [node.byte_range for block in blocks for node in block.named_children]

    def code(self):
        """The nodes around which white space means nothing."""
        return walk(self.root, lambda node: not node.type.startswith(("jsx_", "template_")))

    def layouts(self):
        for node in self.code():
            if node.type == "string" and node.is_named and not set(inner := self.source(node)[1:-1]) & set("'\"\\"):
                quote = "'" if node.text.startswith(b'"') else '"'
                yield Edit(*node.byte_range, quote + inner + quote)
            elif node.type in (".", "optional_chain") and node.parent.type == "member_expression":
                yield insert(node.start_byte, "\n      ")
            elif node.type in ("(", "[", "{", ",") and node.parent.type in LISTS:
                yield insert(node.end_byte, "\n      ")
            elif node.type in ("arguments", ":", "="):
                yield insert(node.start_byte, " ")

    def line_ends(self):
        tokens = [node for node in self.code() if node.type in (";", ",", "{", "(", "[", "}", ")")]
        return [node.end_byte for node in tokens if self.content.startswith("\n", node.end_byte)]

    def prelude(self):
        return []

    def branches(self):
        for function in self.of_type(*FUNCTIONS):
            for node in statements_of(function):
                if self.content[: node.start_byte].rstrip().endswith((";", "{")):
                    test = f"process.env.VERBOSE_{node.start_byte}"
                    yield insert(node.start_byte, f'if ({test}) {{\n    console.log("…");\n  }}\n  ')

    def senders(self):
        """The functions that hold a request."""
        callees = [field(call, "function") for call in self.of_type("call_expression")]
        scopes = [scope(one) for one in callees if SENDS.fullmatch(self.source(one).split(".")[-1].split(" ")[-1])]
        return [one for one in dict.fromkeys(scopes) if statements_of(one)]

    def exits(self, count, is_called):
        for function in self.senders():
            # A caller would go on with the undefined that a return gave it.
            name = self.source(field(function, "name"))
            leave = "return" if name and not is_called(name) else 'throw new Error("closed")'
            tests = (f"process.env.CLOSED_{number} && !process.env.OPEN_{number}" for number in range(count))
            exits = "".join(f"if ({test}) {leave};\n  " for test in tests)
            yield insert(statements_of(function)[0].start_byte, exits)

    def wrappers(self, levels):
        for function in self.senders():
            inside = {node.text for node in walk(function) if node.type in ("this", "identifier")}
            is_method = function.parent.type == "class_body"
            is_constant = function.type == "arrow_function" and function.parent.type == "variable_declarator"
            modifiers = {node.type for node in function.children}
            if not (is_method or function.type in DECLARED_FUNCTIONS or is_constant) or b"arguments" in inside:
                continue
            if is_method != (b"this" in inside) or self.source(field(function, "name")) == "constructor":
                continue
            listed = field(function, "parameters")
            declared = {
                self.source(name): self.source(field(one, "type")) if field(one, "pattern") == name else ""
                for one in (listed.named_children if listed else [field(function, "parameter")])
                for name in bound_by(one)
            }
            call = "return yield* " if "*" in modifiers else "return await " if "async" in modifiers else "return "
            head = "static " * ("static" in modifiers) + "async " * ("async" in modifiers)
            head += "function " * (not is_method) + "* " * ("*" in modifiers)
            signature = (
                f"{self.source(field(function, 'type_parameters'))}({', '.join(map(''.join, declared.items()))})"
            )
            new = ""
            for level in range(levels):
                name = f"level{level}At{function.start_byte}"
                new += (
                    f"{call}{'this.' * is_method}{name}({', '.join(declared)});\n}}\n\n{head}{name}{signature} {{\n  "
                )
            yield insert(statements_of(function)[0].start_byte, new)

    def exports(self):
        declarations = [field(node, "declaration") for node in self.of_type("export_statement") if not is_default(node)]
        parts = [part for one in declarations if one for part in (one, *one.named_children)]
        return [name for part in parts if part.type in DECLARATIONS | TYPES for name in bound_by(field(part, "name"))]

    def importer(self, paths):
        """A statement that imports this module's names, for a file beside it."""
        names = dict.fromkeys(self.source(name) for name in self.exports() if name.parent.type not in TYPES)
        file = posixpath.basename(self.path)
        return f'import {{ {", ".join(names)} }} from "./{file.replace(".ts", ".js")}";\n' if names else ""

    def bindings(self):
        """Each name that is declared, with the node throughout which it is visible."""
        for node in self.nodes:
            if node.type in DECLARATIONS | TYPES:
                yield from ((name, block(node)) for name in bound_by(field(node, "name")))
            elif node.type == "import_clause":
                yield from ((name, self.root) for name in walk(node) if name.type == "identifier")
            patterns = [field(node, "parameters"), field(node, "parameter")]
            patterns += [field(node, "left")] if node.type == "for_in_statement" and field(node, "kind") else []
            yield from ((name, node) for pattern in patterns for name in bound_by(pattern))

    @staticmethod
    def survey(modules, names):
        """Finds each use of a name, and pins those that anything but the project's own code could see."""
        exported = {module.source(name) for module in modules for name in module.exports()}
        stems = {posixpath.splitext(step)[0] for module in modules for step in module.path.split("/")}
        names.pin(CONVENTIONAL & exported)
        for module in modules:
            uses = names.uses[module.path] = []
            visible = [(module.source(name), *within.byte_range) for name, within in module.bindings()]
            for node in module.nodes:
                name, at = module.source(node), node.start_byte
                if node.type in ("identifier", "type_identifier", *SHORTHANDS):
                    uses.append(Use(name, at, key=f"{name}: " * (node.type in SHORTHANDS)))
                    is_bound = any(name == other and start <= at < end for other, start, end in visible)
                    if node.parent.type in ("import_specifier", "export_specifier") and (source := source_of(node)):
                        is_own = posixpath.splitext(module.source(source)[1:-1].split("/")[-1])[0] in stems
                        is_bound = name in exported and is_own if field(node.parent, "name") == node else is_bound
                    if not is_bound or is_also_a_key(node):
                        names.pin([name])
                if node.type in ("property_identifier", "private_property_identifier"):
                    uses.append(Use(name, at, is_member=True))
                if node.type in ("property_identifier", "private_property_identifier", "string_fragment", *SHORTHANDS):
                    # An export may be read from its module's namespace object.
                    names.pin(exported & {name} if node.type != "shorthand_property_identifier" else ())
                    names.pin([] if is_own_member(node) else [name], members=True)
            defined = {module.source(field(one, "name")) for one in module.nodes if one.type in MEMBERS}
            names.pin({use.name for use in uses if use.is_member} - defined, members=True)
        if words_in(*(module.content for module in modules)) & {"eval", "Reflect", "Proxy"}:
            names.pinned.update((use.name, use.is_member) for module in modules for use in names.uses[module.path])


MEMBERS = {"method_definition", "public_field_definition"}


def is_own_member(name):
    """Whether a property is a private member or a method that is used through `this`, in a class with no base."""
    owner = ancestor(name, CLASSES)
    if not owner or any(node.type in ("class_heritage", "decorator") for node in walk(owner)):
        return False
    if name.parent.type == "member_expression":
        return field(name.parent, "object").type == "this"
    if name.parent.type not in MEMBERS or name.parent.parent.type != "class_body" or name.text == b"constructor":
        return False
    # A spread or a serialiser would show a field's name, even a private one's.
    escapes = any(node.type == "this" and node.parent.type != "member_expression" for node in walk(owner))
    is_private = any(node.text == b"private" for node in name.parent.children)
    is_called = name.parent.type == "method_definition" and b"this." + name.text in owner.text
    return is_called or (is_private and not escapes)


def is_also_a_key(name):
    """As a tag, an export under another statement, or a constructor's parameter that declares a field."""
    siblings = {node.type for node in name.parent.children}
    is_listed = name.parent.type == "export_specifier" and not source_of(name)
    return is_listed or name.parent.type.startswith("jsx_") or bool(siblings & {"accessibility_modifier", "readonly"})


def walk(node, enters=lambda node: True):
    yield node
    for child in node.children if enters(node) else ():
        yield from walk(child, enters)


def field(node, name):
    return node.child_by_field_name(name)


def ancestor(node, types):
    while (node := node.parent) and node.type not in types:
        pass
    return node


def scope(node):
    return ancestor(node, {*FUNCTIONS, "program"})


def block(node):
    return ancestor(node, {"statement_block", "for_statement", "switch_body", "program"})


def source_of(name):
    return field(ancestor(name, {"import_statement", "export_statement"}), "source")


def is_default(export):
    return any(node.type == "default" for node in export.children)


def statements_of(function):
    """Without comments and directives, which must stay first."""
    body = field(function, "body")
    nodes = body.named_children if body and body.type == "statement_block" else []
    return [node for node in nodes if node.type != "comment" and not node.text.startswith((b'"use ', b"'use "))]


def bound_by(pattern):
    if pattern is None:
        return []
    if pattern.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
        return [pattern]
    part = field(pattern, "pattern") or field(pattern, "left") or field(pattern, "value")
    return bound_by(part) if part else [name for child in pattern.named_children for name in bound_by(child)]
