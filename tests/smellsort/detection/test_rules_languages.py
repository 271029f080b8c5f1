"""Each language that `rules` claims: a lost definition, a call that does not fit and a rollback, beside controls."""

from typing import NamedTuple

import pytest

from smellsort.detection.rules.grammars import GRAMMARS
from smellsort.detection.rules.outline import outline
from smellsort.languages import tag_language
from tests.smellsort.detection.chats import fenced, smells


class Shape(NamedTuple):
    head: str
    function: str
    parameters: str
    end: str = ";"
    tail: str = ""


BRACES = "{name}({parameters}) {{\n{body}\n}}"
SHAPES = {
    "python": Shape("import math", "def {name}({parameters}):\n{body}", "price, count", ""),
    "javascript": Shape("import fs from 'fs';", "function " + BRACES, "price, count"),
    "typescript": Shape("import fs from 'fs';", "function " + BRACES, "price: number, count: number"),
    "java": Shape("import java.util.*;\nclass Shop {", "static void " + BRACES, "int price, int count", tail="}"),
    "c": Shape("#include <stdio.h>", "void " + BRACES, "int price, int count"),
    "cpp": Shape("#include <vector>", "void " + BRACES, "std::map<int, int> price, int count"),
    "csharp": Shape("using System;\nclass Shop {", "static void " + BRACES, "int price, int count", tail="}"),
    "go": Shape('package main\nimport "fmt"', "func " + BRACES, "price, count int", ""),
    "rust": Shape("use std::fmt;", "fn " + BRACES, "price: i32, count: i32"),
    "php": Shape("<?php\nuse App\\Shop;", "function " + BRACES, "$price, $count"),
    "lua": Shape("local json = require('json')", "function {name}({parameters})\n{body}\nend", "price, count", ""),
}
each_language = pytest.mark.parametrize("tag", SHAPES)


def reply(tag, functions):
    shape = SHAPES[tag]
    parts = [
        shape.function.format(
            name=name,
            parameters=shape.parameters if name == "addOrder" else "",
            body="\n".join(f"    {call}{shape.end}" for call in calls),
        )
        for name, calls in functions.items()
    ]
    return fenced("\n\n".join([shape.head, *parts, shape.tail]), tag)


SHOP = {
    "addOrder": ["checkStock(1)", "storeOrder(2)", "sendReceipt(3)"],
    "backUp": ["openArchive(4)", "copyOrders(5)"],
    "run": ["openShop(6)", "addOrder(7, 8)", "closeShop(9)"],
}
TIMED = SHOP | {"run": ["startClock(0)", *SHOP["run"]]}
FIXED = SHOP | {"addOrder": ["checkStock(1)", "storeOrderSafely(2)", "sendReceipt(3)"]}


def test_every_grammar_has_a_case():
    assert {tag_language(tag) for tag in SHAPES} == {*GRAMMARS, "Lua"}


@each_language
def test_a_definition_that_vanishes(tag):
    first = ("Write a shop.", reply(tag, SHOP))
    without = reply(tag, {name: calls for name, calls in TIMED.items() if name != "backUp"})
    assert smells(first, ("Time it.", without)) == [(2, "partial_functionality_breakdown", 1)]
    assert smells(first, ("Time it.", reply(tag, TIMED))) == []
    assert smells(first, ("Time it, and remove the copying.", without)) == []


@each_language
def test_a_call_that_no_longer_fits(tag):
    first = ("Write a shop.", reply(tag, SHOP))
    wrong, right = (reply(tag, {"sale": ["ringBell(1)", call]}) for call in ("addOrder(5)", "addOrder(5, 6)"))
    assert smells(first, ("Now a sale.", wrong)) == [(2, "signature_mismatch", 1)]
    assert smells(first, ("Now a sale.", right)) == []


@each_language
def test_a_return_to_a_replaced_version(tag):
    start = [("Write a shop.", reply(tag, SHOP)), ("It crashes on the second order.", reply(tag, FIXED))]
    assert smells(*start, ("Time it.", reply(tag, TIMED))) == [(3, "code_rollback", 2)]
    assert smells(*start, ("Time it.", reply(tag, FIXED | {"run": TIMED["run"]}))) == []
    assert smells(*start, ("Go back to the first version and time it.", reply(tag, TIMED))) == []


@each_language
def test_a_reply_that_changes_nothing(tag):
    first = ("Write a shop.", reply(tag, SHOP))
    assert smells(first, ("It crashes on the second order.", reply(tag, SHOP))) == [(2, "repetitive_response", 1)]
    assert smells(first, ("It crashes on the second order.", reply(tag, FIXED))) == []


@pytest.mark.parametrize(
    ("language", "code", "least", "most"),
    [
        ("Python", "class A:\n    def f(self, a, b=1, *, c=2): pass", 1, 3),
        ("Python", "def f(a, *rest): pass", 1, None),
        ("JavaScript", "const f = (a, b = 2) => a", 1, 2),
        ("JavaScript", "const f = a => a", 1, 1),
        ("TypeScript", "function f(a: (x: number) => void, b?: string) {}", 1, 2),
        ("Java", "class A { void f(int a, String... rest) {} }", 1, None),
        ("C", "char *f(void) { return 0; }", 0, 0),
        ("C++", "int A::f(int a, int b = 2) { return a; }", 1, 2),
        ("C#", "class A { void f(int a, params int[] rest) {} }", 1, None),
        ("Go", "func (s *S) f(a, b int, c string) {}", 3, 3),
        ("Rust", "impl A { fn f(&mut self, a: i32) {} }", 1, 1),
        ("PHP", "function f($a, $b = null) {}", 1, 2),
        ("Visual Basic", "Private Sub f(a As Long, Optional b As Long)\nEnd Sub", 1, 2),
        ("R", "f <- function(a, b = 2) {\n}", 1, 2),
    ],
)
def test_how_many_arguments_a_definition_takes(language, code, least, most):
    (signature,) = (each.signature for each in outline(code, language).definitions if each.name == "f")
    assert (signature.least, signature.most) == (least, most)
