"""The definitions and calls in a piece of code: by tree-sitter where there is a grammar, else line by line."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from smellsort.detection.rules.grammars import GRAMMARS, load_grammar

if TYPE_CHECKING:
    from tree_sitter import Node

CONSTRUCTORS = frozenset({"__init__", "constructor", "__construct"})
_CLASS_BODIES = frozenset({"class_body", "declaration_list", "field_declaration_list", "interface_body"})
_RECEIVER = re.compile(r"(?:&\s*(?:'\w+\s+)?)?(?:mut\s+)?(?:self|cls)\b|this\b|void$|[*/]$")
_VARIADIC = re.compile(r"^\*|\.\.\.|^params\b")
_OPTIONAL = re.compile(r"=(?!>)|^\w+\?|^optional\b", re.IGNORECASE)
_KEYWORD_ARGUMENT = re.compile(r"(\w+)\s*=(?![=>])")
_WORD = re.compile(r"\w+")
_DEFINITION_LINE = re.compile(
    r"^[ \t]*(?:\w+[ \t]+){0,3}?(?:def|function|func|fun|fn|sub|procedure"
    r"|proc)[ \t]+(?:\w+[.:])?(\w+)[ \t]*(?:\(([^()\n]*)\))?"
    r"|^[ \t]*(\w+)[ \t]*(?:<-|=)[ \t]*function[ \t]*\(([^()\n]*)\)",
    re.IGNORECASE,
)
_SIMPLE_CALL = re.compile(r"(\.)?\b(\w+)\(([^()\n]*)\)")
_LITERAL = re.compile(r"\"[^\"]*\"|'[^']*'|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>")


@dataclass(frozen=True, slots=True)
class Signature:
    """`most` is None where any number of arguments will do."""

    least: int
    most: int | None
    words: frozenset[str]
    text: str


@dataclass(frozen=True, slots=True)
class Definition:
    """Rows count from 0 and include the last. A type has no signature."""

    name: str
    signature: Signature | None
    is_method: bool
    first_row: int
    last_row: int


@dataclass(frozen=True, slots=True)
class Call:
    """`count` is None where arguments are spread or left out."""

    name: str
    count: int | None
    keywords: frozenset[str]
    is_member: bool
    row: int

    def fits(self, signature: Signature) -> bool:
        if self.count is None:
            return True
        if signature.most is None:
            return self.count >= signature.least
        return signature.least <= self.count <= signature.most and self.keywords <= signature.words


@dataclass(frozen=True, slots=True)
class Outline:
    definitions: tuple[Definition, ...]
    calls: tuple[Call, ...]


def outline(code: str, language: str) -> Outline:
    return _parsed(code, language) if language in GRAMMARS else _scanned(code)


def _parsed(code: str, language: str) -> Outline:
    from tree_sitter import Parser, QueryCursor

    grammar, query = load_grammar(language)
    tree = Parser(grammar).parse(code.encode(errors="replace"))
    definitions: list[Definition] = []
    calls = []
    for _, captures in QueryCursor(query).matches(tree.root_node):
        if "definition" in captures:
            definitions.append(_definition(captures, language))
            continue
        (name,), (arguments,) = captures.get("name") or captures["member"], captures["arguments"]
        listed = [_text(arguments)] if arguments.type == "generator_expression" else _items(arguments)
        given = ["..."] if arguments.has_error else listed
        calls.append(_call(_text(name), given, "member" in captures, name.start_point[0], language == "Python"))
    return Outline(tuple(definitions), tuple(calls))


def _definition(captures: "dict[str, list[Node]]", language: str) -> Definition:
    (node,), (name,) = captures["definition"], captures["name"]
    signature = None
    for parameters in captures.get("parameters", ()):
        items = [_text(parameters)] if parameters.type == "identifier" else _items(parameters)
        if language == "Go":  # `a, b int` is one node.
            items = [part for item in items for part in item.partition("(")[0].split(",")]
        signature = _signature(["..."] if parameters.has_error else items, _text(parameters))
    scope, _, short_name = _text(name).rpartition("::")
    is_method = bool(scope) or _is_method(node)
    return Definition(short_name, signature, is_method, node.start_point[0], node.end_point[0])


def _is_method(node: "Node") -> bool:
    parent = node.parent
    if parent and parent.type == "decorated_definition":
        parent = parent.parent
    if node.type.startswith("method") or (parent and parent.type in _CLASS_BODIES):
        return True
    return bool(parent and parent.parent and parent.parent.type == "class_definition")


def _items(node: "Node") -> list[str]:
    """What stands between the commas of a list in brackets, which is not one node in every grammar."""
    children = [child for child in node.children[1:-1] if "comment" not in child.type]
    runs = groupby(children, key=lambda child: child.type == ",")
    return [" ".join(map(_text, run)) for is_comma, run in runs if not is_comma]


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _signature(parameters: list[str], text: str) -> Signature:
    parameters = [parameter for parameter in parameters if not _RECEIVER.match(parameter)]
    fixed = [parameter for parameter in parameters if not _VARIADIC.search(parameter)]
    least = sum(not _OPTIONAL.search(parameter) for parameter in fixed)
    most = len(fixed) if len(fixed) == len(parameters) else None
    return Signature(least, most, frozenset(_WORD.findall(text)), " ".join(text.split()))


def _call(name: str, arguments: list[str], is_member: bool, row: int, has_keywords: bool) -> Call:
    is_open = any(argument.startswith("...") or argument.endswith("...") for argument in arguments)
    keywords: frozenset[str] = frozenset()
    if has_keywords:
        is_open = is_open or any(argument.startswith("*") for argument in arguments)
        keywords = frozenset(found[1] for argument in arguments if (found := _KEYWORD_ARGUMENT.match(argument)))
    return Call(name, None if is_open else len(arguments), keywords, is_member, row)


def _scanned(code: str) -> Outline:
    """A definition is taken to run until the next one."""
    lines = code.split("\n")
    heads = {row: found for row, line in enumerate(lines) if (found := _DEFINITION_LINE.match(line))}
    definitions = []
    for (row, head), end in zip(heads.items(), [*list(heads)[1:], len(lines)], strict=False):
        listed = head[2] if head[1] else head[4]
        signature = _signature(["..."] if listed is None else _split(listed), f"({listed or ''})")
        definitions.append(Definition(head[1] or head[3], signature, False, row, end - 1))
    calls = [
        _call(found[2], _split(found[3]), bool(found[1]), row, has_keywords=False)
        for row, line in enumerate(lines)
        if row not in heads and "(" in line
        for found in _SIMPLE_CALL.finditer(line)
    ]
    return Outline(tuple(definitions), tuple(calls))


def _split(listed: str) -> list[str]:
    return [item.strip() for item in _LITERAL.sub("_", listed).split(",") if item.strip()]
