import pytest

from compactlint.syntax import ir
from syntax.trees import lower, show, texts, walk

LOWERED = [
    ("raw`C:\\users`", "Tagged([raw, 'C:users'])"),
    (
        "x = [-1_000, 0x10, 1e5, 1.5, 2n, null, undefined]",
        "Assign(x Sequence([-1000, 16, 100000, 1.5, 2, None, undefined]) OUTER)",
    ),
    (
        'x = "a\\n\\ud83d\\ude00\\u{41}" + `b${c}` + `d`',
        "Assign(x Binary(+ Binary(+ 'a\\n😀A' Template(['b', c])) 'd') OUTER)",
    ),
    (
        "const {a, b: [, c = 1], d = 2, ...e} = f",
        "Assign(Mapping([Pair('a' a), Pair('b' Sequence([Opaque(), Default(c 1)])), Pair('d' "
        "Default(d 2)), Spread(e)]) f BLOCK)",
    ),
    ("let a: Promise<B.C<D>> | null, b; var c = <T>d!", "Assign(a BLOCK B.C); Assign(b BLOCK); Assign(c d)"),
    (
        "x = {a, [b]: 1, ...c, m() {}, f: () => 1}",
        "Assign(x Mapping([Pair('a' a), Pair(b 1), Spread(c), Pair('m' Function(m)), Pair('f' "
        "Function(f [Return(1)]))]) OUTER)",
    ),
    ("a?.b?.[0]?.(c)", "Call(Index(Attribute(a b) 0) [c])"),
    ('new A; new B<T>(...c); import("d")', "Call(A); Call(B [Spread(c)]); Call(require ['d'])"),
    (
        "a == null; b !== c; typeof d; void 0; delete e.f",
        "Compare(== a None); Unary(not Compare(== b c)); Unary(typeof d); undefined; Delete(Attribute(e f))",
    ),
    ("a ||= b; c++; d -= 1", "Assign(a Logical(or a b) OUTER); Assign(c 1 OUTER +); Assign(d 1 OUTER -)"),
    ("(0, a)(); x = (b(), c)", "Call(a); Assign(x Index(Sequence([Call(b), c]) 1) OUTER)"),
    ("tag`a${b}`", "Tagged([tag, Template(['a', b])])"),
    ("x = !await a.f<T>(b).c", "Assign(x Unary(not Attribute(Call(Attribute(a f) [b]) c)) OUTER)"),
    ("x = a + await f<T>(b)", "Assign(x Binary(+ a Call(f [b])) OUTER)"),
    (
        "f(); function* f(this: T, a: A = 1, ...b): Promise<R> { yield* a }",
        "Assign(f Function(f [Parameter(a 1 A), Parameter(b rest)] [Yield(Spread(a))] True R)); Call(f)",
    ),
    (
        'import a, {b as c, type D} from "m"; import * as e from "n"; import f = require("o")',
        "Import(m default a); Import(m b c); Import(m D D); Import(n e); Assign(f Call(require ['o']))",
    ),
    (
        'export * from "m"; export * as a from "n"; export {b as c} from "o"; export type * from "p"',
        "Import(m * *); Import(n a); Import(o b c); Import(p * *)",
    ),
    ("export {a as b, a}; const a = 1", "Assign(a 1 BLOCK); Assign(b a)"),
    ("export default function f() {}", "Assign(f Function(f)); Assign(default f)"),
    ("export default () => 1", "Assign(default Function(default [Return(1)]))"),
    ("export = a", "Assign(Attribute(module exports) a)"),
    ("if (a) b; else if (c) { d } else { e }", "If(a [b] [If(c [d] [e])])"),
    ("switch (a) { case 1: case 2: b; break; default: c }", "Switch(a [Case(1), Case(2 [b, Break()]), Case([c])])"),
    (
        "for (const a of b) c; for (d in e) continue",
        "For(a b [c] BLOCK); For(d Call(Attribute(Object keys) [e]) [Continue()] OUTER)",
    ),
    (
        "for (let i = 0; i < 1; i++) a; for (;;) {}",
        "Block([Assign(i 0 BLOCK), While(Compare(< i 1) [a] [Assign(i 1 OUTER +)])]); Block([While(True)])",
    ),
    ("do a; while (b)", "While(True [a] [If(Unary(not b) [Break()])])"),
    ("outer: while (a) break outer; done: { break done }", "While(a [Break()]); While(True [Break()] [Break()])"),
    ("try { a } catch (e) { throw e } finally { b }", "Try([a] [Block([Assign(e Opaque() BLOCK), Raise(e)])] [b])"),
    (
        "@d export abstract class A<T> extends B<T> implements C { #x: X = 1; abstract m(): void }",
        "Assign(A Class(A [B, C] [Assign(#x 1 X)] [d]) BLOCK)",
    ),
    (
        "class A { constructor(private a: T, b) {} @d static get c() { return this.#x } set c(v) {} }",
        "Assign(A Class(A [Assign(__init__ Function(__init__ [Parameter(a T), Parameter(b)] "
        "[Assign(Attribute(this a) a OUTER T)])), Assign(c Function(c [Return(Attribute(this #x))] "
        "[d, staticmethod, property])), Assign(set c Function(c [Parameter(v)]))]) BLOCK)",
    ),
    ("interface A extends B { c: 1 } type D = 1; declare const e: 1", "Assign(A Class(A [B]) BLOCK)"),
    (
        'enum E { A, B = 5, C, D = "d" }',
        "Assign(E Mapping([Pair('A' 0), Pair('B' 5), Pair('C' 6), Pair('D' 'd')]) BLOCK)",
    ),
    (
        "namespace A.B { export const c = 1 }",
        "Assign(A Mapping([Pair('B' Call(Function([Assign(c 1 BLOCK), Return(Mapping([Pair('c' c)]))])))]))",
    ),
    ('x = f<typeof import("node:m")>()', "Assign(x Call(f) OUTER)"),
    (
        'const a = require("m"); module.exports.b = function () {}',
        "Assign(a Call(require ['m']) BLOCK); Assign(Attribute(Attribute(module exports) b) Function(b) OUTER)",
    ),
]


@pytest.mark.parametrize(("code", "tree"), LOWERED)
def test_lowering(code, tree):
    module = lower("a.ts", code)
    assert show(module) == tree
    assert not module.errors


@pytest.mark.parametrize("name", ["a.js", "a.ts", "a.tsx"])
def test_the_dialects_agree(name):
    module = lower(name, "#!/bin/node\n'use strict'\nclass A extends B { x = 1; m(a = 1, ...b) {} }\nusing c = d => d")
    assert show(module) == (
        "Assign(A Class(A [B] [Assign(x 1), Assign(m Function(m [Parameter(a 1), Parameter(b rest)]))]) BLOCK); "
        "Assign(c Function(c [Parameter(d)] [Return(d)]) BLOCK)"
    )


@pytest.mark.parametrize("name", ["a.jsx", "a.tsx"])
def test_expressions_in_jsx_remain(name):
    module = lower(name, 'x = <a href="?b&c" on={() => f()}>Q & A && more {d && g()}</a>')
    assert texts(module, ir.Call) == ["f()", "g()"]
    assert texts(module, ir.Logical) == ["d && g()"]
    assert not module.errors


@pytest.mark.parametrize(
    ("code", "kind", "expected"),
    [
        ('x = {a: "b" as const, c: (1) satisfies D}', ir.Constant, ["a", '"b"', "c", "1"]),
        ('x = {a: "b" as const}', ir.Pair, ['a: "b" as const']),
        ("x = await a.f<T>(b)", ir.Call, ["a.f<T>(b)"]),
        ("\ufeffé = '😀' // 中\r\n名\u00a0= `😀${b}` // c\rd", ir.Name, ["é", "名", "b", "d"]),
        ("class A {\n  @b()\n  m() {}\n}", ir.Function, ["@b()\n  m() {}"]),
    ],
)
def test_spans(code, kind, expected):
    assert texts(lower("a.ts", code), kind) == expected


def test_an_unparsable_object_does_not_pass_for_a_whole_one():
    module = lower("a.ts", "const a = {b: 1, c d, e: 2};\nconst f = 3;")
    broken, intact = module.body
    assert isinstance(broken.value, ir.Opaque) or any(isinstance(entry, ir.Spread) for entry in broken.value.entries)
    assert show(intact) == "Assign(f 3 BLOCK)"
    assert [error.span.location.line for error in module.errors] == [1]


def test_only_arrow_functions_borrow_this():
    functions = [node for node in walk(lower("a.js", "f(() => 1, function () {})")) if isinstance(node, ir.Function)]
    assert [function.is_arrow for function in functions] == [True, False]
