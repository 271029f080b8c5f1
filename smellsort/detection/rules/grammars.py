"""The tree-sitter grammars, and for each the query that finds its definitions and calls.

Captures: a `definition` has a `name` and, unless it is a type, `parameters`; a `call` has `arguments` and either a
`name` or a `member`.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Query


class _Grammar(NamedTuple):
    module: str
    query: str
    factory: str = "language"


def _functions(*kinds: str) -> str:
    return "".join(f"({kind} name: (_) @name parameters: (_) @parameters) @definition" for kind in kinds)


def _types(*kinds: str) -> str:
    return "".join(f"({kind} name: (_) @name) @definition" for kind in kinds)


def _calls(kind: str, *members: str) -> str:
    return f"({kind} function: [(identifier) @name {' '.join(members)}] arguments: (_) @arguments) @call"


_SCRIPT = (
    _functions("function_declaration", "generator_function_declaration", "method_definition")
    + _types("class_declaration")
    + _calls("call_expression", "(member_expression property: (_) @member)")
    + """(variable_declarator name: (identifier) @name value: [(arrow_function parameters: (_) @parameters)
           (arrow_function parameter: (_) @parameters) (function_expression parameters: (_) @parameters)]) @definition
         (new_expression constructor: (identifier) @name arguments: (_) @arguments) @call"""
)
_C_DECLARATOR = "(function_declarator declarator: (_) @name parameters: (_) @parameters)"
_C = f"""(function_definition declarator: [{_C_DECLARATOR} (pointer_declarator {_C_DECLARATOR})]) @definition
         (struct_specifier name: (_) @name body: (_)) @definition"""
_C_MEMBER = "(field_expression field: (_) @member)"

GRAMMARS = {
    "Python": _Grammar(
        "tree_sitter_python",
        _functions("function_definition")
        + _types("class_definition")
        + _calls("call", "(attribute attribute: (_) @member)"),
    ),
    "JavaScript": _Grammar("tree_sitter_javascript", _SCRIPT),
    "TypeScript": _Grammar("tree_sitter_typescript", _SCRIPT + _types("interface_declaration"), "language_tsx"),
    "Java": _Grammar(
        "tree_sitter_java",
        _functions("method_declaration", "constructor_declaration")
        + _types("class_declaration", "interface_declaration", "enum_declaration")
        + """(method_invocation !object name: (_) @name arguments: (_) @arguments) @call
             (method_invocation object: (_) name: (_) @member arguments: (_) @arguments) @call
             (object_creation_expression type: (type_identifier) @name arguments: (_) @arguments) @call""",
    ),
    "C": _Grammar("tree_sitter_c", _C + _calls("call_expression", _C_MEMBER)),
    "C++": _Grammar(
        "tree_sitter_cpp",
        _C
        + "(class_specifier name: (_) @name body: (_)) @definition"
        + _calls("call_expression", _C_MEMBER, "(qualified_identifier name: (identifier) @member)"),
    ),
    "C#": _Grammar(
        "tree_sitter_c_sharp",
        _functions("method_declaration", "constructor_declaration", "local_function_statement")
        + _types("class_declaration", "interface_declaration", "struct_declaration")
        + _calls("invocation_expression", "(member_access_expression name: (_) @member)")
        + "(object_creation_expression type: (identifier) @name arguments: (_) @arguments) @call",
    ),
    "Go": _Grammar(
        "tree_sitter_go",
        _functions("function_declaration", "method_declaration")
        + _types("type_spec")
        + _calls("call_expression", "(selector_expression field: (_) @member)"),
    ),
    "Rust": _Grammar(
        "tree_sitter_rust",
        _functions("function_item")
        + _types("struct_item", "enum_item", "trait_item")
        + _calls("call_expression", _C_MEMBER, "(scoped_identifier name: (_) @member)"),
    ),
    "PHP": _Grammar(
        "tree_sitter_php",
        _functions("function_definition", "method_declaration")
        + _types("class_declaration", "interface_declaration")
        + """(function_call_expression function: (name) @name arguments: (_) @arguments) @call
             (member_call_expression name: (name) @member arguments: (_) @arguments) @call
             (scoped_call_expression name: (name) @member arguments: (_) @arguments) @call
             (object_creation_expression (name) @name (arguments) @arguments) @call""",
        "language_php_only",
    ),
}


@cache
def load_grammar(language: str) -> "tuple[Language, Query]":
    from tree_sitter import Language, Query

    grammar = GRAMMARS[language]
    loaded = Language(getattr(import_module(grammar.module), grammar.factory)())
    return loaded, Query(loaded, grammar.query)
