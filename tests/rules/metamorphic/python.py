"""Rewrites of Python."""

import ast
import builtins
import io
import posixpath
import tokenize
from collections import defaultdict
from functools import cached_property

from rules.metamorphic.text import SENDS, Edit, Use, as_ascii, insert, line_starts, words_in

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda, ast.Module)
REFLECTION = {"locals", "globals", "vars", "dir", "eval", "exec", "__dict__", "__getattr__", "__setattr__", "inspect"}
# Frameworks look these up by name.
CONVENTIONAL = {"self", "cls", "_", "app", "handler", "lambda_handler", *dir(builtins)}
PLAIN_DECORATORS = {"staticmethod", "classmethod", "property", "cached_property", "dataclass", "cache", "lru_cache"}


class Module:
    suffixes = (".py",)
    comment = "  # {}"

    def __init__(self, path, content):
        self.path, self.content = path, content
        self.tree = ast.parse(as_ascii(content))
        self.nodes = list(ast.walk(self.tree))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.lines = line_starts(content)

    def start(self, node):
        return self.lines[node.lineno - 1] + node.col_offset

    def end(self, node):
        return self.lines[node.end_lineno - 1] + node.end_col_offset

    def source(self, node):
        return self.content[self.start(node) : self.end(node)]

    def scope(self, node):
        while not isinstance(node := self.parents[node], SCOPES):
            pass
        return node

    def of_type(self, types):
        return [node for node in self.nodes if isinstance(node, types)]

    def meaning(self):
        return ast.dump(self.tree)

    def statements(self):
        return [(self.start(node), self.end(node)) for node in self.of_type(ast.stmt)]

    def tokens(self):
        """Each token outside f-strings, with its offset and how many brackets are open before it."""
        depth = quoted = 0
        for token in tokenize.generate_tokens(io.StringIO(self.content).readline):
            kind = tokenize.tok_name[token.type]
            quoted += kind.endswith("STRING_START") - kind.endswith("STRING_END")
            if token.string and not quoted:
                yield token, self.lines[token.start[0] - 1] + token.start[1], depth
                if kind == "OP":
                    depth += (token.string in "([{") - (token.string in ")]}")

    def layouts(self):
        previous = None
        for token, at, depth in self.tokens():
            line_break = ("\n" if depth else " \\\n") + " " * 12
            if token.type == tokenize.STRING and not set(token.string[1:-1]) & set("'\"\\"):
                quote = "'" if token.string[0] == '"' else '"'
                yield Edit(at, at + len(token.string), quote + token.string[1:-1] + quote)
            elif token.type == tokenize.OP and previous and previous.end == token.start:
                if token.string == ".":
                    yield insert(at, line_break)
                elif token.string in "([=:":
                    yield insert(at, " ")
            if token.type == tokenize.OP and (token.string in "([{" or (token.string == "," and depth)):
                yield insert(at + 1, "\n" + " " * 12)
            previous = token

    def line_ends(self):
        return [at for token, at, _ in self.tokens() if token.type in (tokenize.NEWLINE, tokenize.NL) and at > 0][1:]

    def indent(self, node):
        """What precedes a statement on its line, if that is only indentation."""
        before = self.content[self.lines[node.lineno - 1] : self.start(node)]
        return None if before.strip() or getattr(node, "decorator_list", None) else before

    def body(self, scope):
        return scope.body[ast.get_docstring(scope) is not None :]

    def before(self, statement, *lines):
        return insert(self.start(statement), "".join(f"{line}\n{self.indent(statement)}" for line in lines))

    def prelude(self):
        """Imports what the added conditions read."""
        first = next(node for node in self.body(self.tree) if getattr(node, "module", "") != "__future__")
        line = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
        return [insert(self.lines[line - 1], "import os as operating_system\n")]

    def branches(self):
        for function in self.of_type(FUNCTIONS):
            for node in self.body(function):
                if self.indent(node):
                    yield self.before(node, f'if operating_system.getenv("VERBOSE_{node.lineno}"):', '    print("…")')

    def senders(self):
        """The functions that hold a request."""
        scopes = [self.scope(call) for call in self.of_type(ast.Call) if SENDS.fullmatch(last_name(call.func))]
        return [one for one in dict.fromkeys(scopes) if isinstance(one, FUNCTIONS) and self.indent(self.body(one)[0])]

    def exits(self, count, is_called):
        for function in self.senders():
            # A caller would go on with the None that a return gave it.
            leave = "raise SystemExit(1)" if is_called(function.name) else "return"
            condition = 'if operating_system.getenv("CLOSED_{0}") and not operating_system.getenv("OPEN_{0}"):'
            tests = map(condition.format, range(count))
            yield self.before(self.body(function)[0], *(line for test in tests for line in (test, f"    {leave}")))

    def wrappers(self, levels):
        for function in self.senders():
            is_async, is_method = isinstance(function, ast.AsyncFunctionDef), self.is_member(function)
            yields = any(self.scope(node) is function for node in self.of_type((ast.Yield, ast.YieldFrom)))
            is_static = any(last_name(one) in ("staticmethod", "classmethod") for one in function.decorator_list)
            if (is_async and yields) or (is_method and is_static):
                continue  # neither can be delegated to exactly
            names = [one.arg for one in parameters(function)]
            packed = (function.args.vararg, function.args.kwarg)
            declared = ", ".join(one.arg if one in packed else self.source(one) for one in parameters(function))
            receiver = f"{names.pop(0)}." if is_method else ""
            call = "return await {}" if is_async else "return (yield from {})" if yields else "return {}"
            first, new = self.body(function)[0], ""
            for level in range(levels):
                name = f"level_{level}_of_line_{function.lineno}"
                new += call.format(f"{receiver}{name}({', '.join(names)})")
                new += f"\n\n{' ' * function.col_offset}{'async ' * is_async}def {name}({declared}):\n"
                new += self.indent(first)
            yield insert(self.start(first), new)

    def importer(self, paths):
        """A statement that imports this module's names, for a file beside it."""
        folder, stem = posixpath.split(self.path.removesuffix(".py"))
        names = [node.name for node in self.tree.body if isinstance(node, (*FUNCTIONS, ast.ClassDef))]
        assigned = [node for node in self.tree.body if isinstance(node, ast.Assign | ast.AnnAssign) and node.value]
        names += [name.id for node in assigned for name in ast.walk(node) if is_stored(name) and not self.inner(name)]
        if not names or not stem.isidentifier():
            return ""
        dot = "." * (posixpath.join(folder, "__init__.py") in paths)
        return f"from {dot}{stem.replace('__init__', '')} import {', '.join(dict.fromkeys(names))}\n"

    def inner(self, name):
        while not isinstance(name := self.parents[name], ast.stmt):
            if isinstance(name, ast.comprehension | ast.Lambda):
                return True
        return False

    def is_member(self, node):
        return isinstance(self.scope(node), ast.ClassDef)

    @staticmethod
    def survey(modules, names):
        Survey(modules, names).run()


class Survey:
    """Finds each use of a name, and pins those that anything but the project's own code could see."""

    def __init__(self, modules, names):
        self.modules, self.names = modules, names
        self.nodes = [(module, node) for module in modules for node in module.nodes]
        self.own_modules = {step for module in modules for step in module.path.removesuffix(".py").split("/")}
        self.classes = {node.name: node for _, node in self.nodes if isinstance(node, ast.ClassDef)}
        self.bindings = defaultdict(list)  # by spelling: the scope, and the node that binds it
        self.uses = defaultdict(list)

    def run(self):
        for module, node in self.nodes:
            self.visit(module, node)
        for module, node in self.nodes:
            self.judge(module, node)
        self.names.uses.update(self.uses)
        spelt = {use.name for uses in self.uses.values() for use in uses}
        self.names.pin(CONVENTIONAL)
        self.pin_both(name for name in spelt if name.startswith("__"))
        if REFLECTION & words_in(*(module.content for module in self.modules)):
            self.pin_both(spelt)

    def pin_both(self, names):
        names = list(names)
        self.names.pin(names)
        self.names.pin(names, members=True)

    def pin_reachable(self, name):
        """For a name that may be looked up on an object, which a function's local cannot be."""
        self.names.pin([name], members=True)
        if any(isinstance(scope, ast.Module) for scope, _ in self.bindings[name]):
            self.names.pin([name])

    def use(self, module, name, start, *, is_member=False):
        # Before Python 3.12, positions inside f-strings may be wrong.
        if not module.content.startswith(name, start):
            self.pin_both([name])
        self.uses[module.path].append(Use(name, start, is_member))

    def bind(self, module, node, name, start):
        self.bindings[name].append((module.scope(node), node))
        self.use(module, name, start, is_member=module.is_member(node))

    def visit(self, module, node):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                self.bind(module, node, name, module.start(node))
            case ast.Name(id=name):
                self.use(module, name, module.start(node))
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                keyword = "class " if isinstance(node, ast.ClassDef) else "def "
                self.bind(module, node, name, module.content.index(keyword, module.start(node)) + len(keyword))
            case ast.alias(name=name, asname=alias):
                self.bindings[alias or name.partition(".")[0]].append((module.scope(node), node))
                self.use(module, name.partition(".")[0], module.start(node))
                if alias:
                    self.use(module, alias, module.end(node) - len(alias))
            case ast.Global(names=names) | ast.Nonlocal(names=names):
                at = module.content.index(" ", module.start(node))
                for name in names:
                    self.use(module, name, at := module.content.index(name, at))
                    self.bindings[name].append((module.tree, node))
                    at += len(name)
            case ast.ExceptHandler(name=name) | ast.MatchAs(name=name) | ast.MatchStar(name=name) if name:
                self.use(module, name, module.start(node))
                self.names.pin([name])
            case ast.MatchMapping(rest=name) if name:
                self.names.pin([name])

    def judge(self, module, node):
        match node:
            case ast.Name(id=name):
                if not self.is_bound(module, node):
                    self.names.pin([name])
                if module.is_member(node) and any(scope is module.scope(node) for scope, _ in self.bindings[name]):
                    self.pin_both([name])  # a field, which may become a key
            case ast.alias(name=name):
                if not self.is_own_import(module.parents[node], name):
                    self.names.pin([name.partition(".")[0]])
            case ast.Attribute(value=receiver, attr=name):
                is_member = not self.is_own_module(receiver, name)
                self.use(module, name, module.end(node) - len(name), is_member=is_member)
                if is_member and not (self.is_own_object(module, receiver) and name in self.members):
                    self.pin_reachable(name)
                if name in ("__name__", "__qualname__"):
                    self.pin_both(one.name for one in module.of_type((*FUNCTIONS, ast.ClassDef)))
            case ast.Constant(value=str(text)) if " " not in text or text.endswith("]"):
                for word in words_in(text):
                    self.pin_reachable(word)
                if text.endswith("=") and isinstance(module.parents[node], ast.JoinedStr):
                    self.names.pin(words_in(text))
            case ast.Call(func=ast.Name(id="getattr" | "setattr" | "hasattr"), args=[_, key, *_]):
                for name in () if isinstance(key, ast.Constant) else [*self.bindings, *self.members]:
                    self.pin_reachable(name)
            case ast.MatchClass(kwd_attrs=names):
                self.names.pin(names, members=True)
            case ast.ClassDef(name=name) if not self.is_plain(node):
                self.pin_both([name])
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.judge_function(module, node)
            case ast.Lambda():
                self.names.pin(one.arg for one in parameters(node))

    def judge_function(self, module, function):
        owner = module.scope(function) if module.is_member(function) else None
        is_special = function.name.startswith("__")
        spellings = {function.name, *((*self.classes, "cls") if is_special else ())}
        mentions = [
            (node, other.parents[node])
            for other, node in self.nodes
            if isinstance(node, ast.Name | ast.Attribute | ast.alias) and last_name(node) in spellings
        ]
        calls = [parent for node, parent in mentions if getattr(parent, "func", None) is node]
        unaliased = [node for node, _ in mentions if isinstance(node, ast.alias) and not node.asname]
        # A library that is handed a function may read its name and its parameters' names, or pass keywords on.
        escapes = len(calls) + len(unaliased) < len(mentions) or function.name == "__call__"
        if owner and not (mentions and self.is_plain(owner)):
            escapes = True
        if escapes or not is_plainly_decorated(function):
            self.names.pin([function.name], members=bool(owner))
            self.names.pin(one.arg for one in parameters(function))
        keywords = {keyword.arg for call in calls for keyword in call.keywords}
        self.names.pin(one.arg for one in parameters(function) if keywords & {one.arg, None})

    def is_bound(self, module, name):
        scopes, node = [], name
        while node is not module.tree:
            scopes.append(node := module.scope(node))
        return any(scope in scopes for scope, _ in self.bindings[name.id])

    def is_own_import(self, statement, name):
        if not isinstance(statement, ast.ImportFrom) or name in self.own_modules:
            return False
        if statement.module and not self.own_modules.issuperset(statement.module.split(".")):
            return False
        return self.is_global(name)

    def is_global(self, name):
        return any(isinstance(s, ast.Module) and not isinstance(node, ast.alias) for s, node in self.bindings[name])

    def is_own_module(self, receiver, name):
        binders = [node for _, node in self.bindings[receiver.id]] if isinstance(receiver, ast.Name) else []
        is_module = all(isinstance(node, ast.alias) and last_name(node) in self.own_modules for node in binders)
        return bool(binders) and is_module and self.is_global(name)

    def is_plain(self, owner):
        """Whether no library has a say in a class."""
        bases = [self.classes.get(last_name(base)) for base in owner.bases]
        is_own = all(base and base is not owner and self.is_plain(base) for base in bases)
        return is_own and not owner.keywords and is_plainly_decorated(owner)

    def is_own_object(self, module, receiver):
        match receiver:
            case ast.Name(id="self" | "cls"):
                while receiver is not module.tree and not isinstance(receiver, ast.ClassDef):
                    receiver = module.scope(receiver)
                return receiver is not module.tree and self.is_plain(receiver)
            case ast.Call(func=ast.Name(id=name)):
                return name in self.classes and self.is_plain(self.classes[name])
            case ast.Name(id=name):
                binders = [module.parents.get(node) for _, node in self.bindings[name]]
                values = [node.value if isinstance(node, ast.Assign) else None for node in binders]
                return bool(values) and all(isinstance(v, ast.Call) and self.is_own_object(module, v) for v in values)
        return False

    @cached_property
    def members(self):
        methods = {node.name for module, node in self.nodes if isinstance(node, FUNCTIONS) and module.is_member(node)}
        attributes = [node for _, node in self.nodes if isinstance(node, ast.Attribute)]
        return methods | {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}


def last_name(node):
    if isinstance(node, ast.Call | ast.Subscript):
        return last_name(node.func if isinstance(node, ast.Call) else node.value)
    return next((getattr(node, key) for key in ("id", "attr", "name") if hasattr(node, key)), "").rpartition(".")[2]


def is_stored(node):
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def is_plainly_decorated(node):
    return PLAIN_DECORATORS.issuperset(map(last_name, node.decorator_list))


def parameters(function):
    args = function.args
    return [one for one in (*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg) if one]
