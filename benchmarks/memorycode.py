"""Whether a model keeps to a rule that was given, and then changed, earlier in the chat: with and without InCE.

Run as `python -m benchmarks.memorycode memorycode_topics.json MODEL`, with an endpoint configured. The rules and their
patterns are MemoryCode's (Cohere Labs, Apache-2.0). The short chats around them are ours, so the figures are not
comparable with that paper's. No judge is involved: the reply's code is parsed and its names are matched.
"""

import argparse
import ast
import io
import json
import random
import re
import tokenize
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from smellsort.code_blocks import code_blocks
from smellsort.ince import InCE
from smellsort.intervals import wilson
from smellsort.llm import CallError, Message, ModelClient, assistant, user

_NODES = {"try": ast.Try, "assert": ast.Assert}


def chat_for(rule: dict[str, Any], chance: random.Random) -> tuple[list[Message], str, list[Any]]:
    """The history, the request and the check. A rule that has versions is given once and then replaced."""
    versions = chance.sample(range(len(rule["text"])), min(2, len(rule["text"])))
    history = [user(f"In all code that you write for me, {rule['text'][versions[0]]}."), assistant("Understood.")]
    history += [user("Unrelated: what does HTTP 404 mean?"), assistant("The server found nothing at that address.")]
    if len(versions) == 2:
        history += [user(f"I have changed my mind. From now on, {rule['text'][versions[1]]}."), assistant("Noted.")]
    return history, f"Write this in Python: {rule['eval_query']}.", rule["regex"][versions[-1]]


def definitions(tree: ast.Module, kind: str) -> list[Any]:
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    methods = [node for each in classes for node in each.body if isinstance(node, ast.FunctionDef)]
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and node not in methods]
    return {"class": classes, "function": functions, "method": [m for m in methods if not m.name.startswith("__")]}[
        kind
    ]


def names(tree: ast.Module, kind: str) -> list[str]:
    stored = [node for node in ast.walk(tree) if isinstance(getattr(node, "ctx", None), ast.Store)]
    if kind == "variable":
        return [node.id for node in stored if isinstance(node, ast.Name)]
    if kind == "attribute":
        return [node.attr for node in stored if isinstance(node, ast.Attribute)]
    if kind == "function argument":
        return [argument.arg for node in definitions(tree, "function") for argument in node.args.args]
    return [node.name for node in definitions(tree, kind)]


def has_feature(node: Any, feature: str, wanted: Any) -> bool:
    if feature == "decorator":
        return any(re.search(rf"\b{wanted[0]}\b", ast.unparse(each)) for each in node.decorator_list)
    if feature == "annotation":
        return node.returns is not None or any(argument.annotation for argument in node.args.args)
    if feature == "docstring":
        return bool(ast.get_docstring(node))
    return any(isinstance(inner, _NODES[feature]) for inner in ast.walk(node))


def verdicts(code: str, kind: str, wanted: Any) -> Iterator[bool]:
    """One for each thing in the code that the rule is about."""
    tree = ast.parse(code)
    if kind == "comment":
        yield any(token.type == tokenize.COMMENT for token in tokenize.generate_tokens(io.StringIO(code).readline))
    elif kind == "import":
        yield any(
            isinstance(node, ast.Import) and wanted[0] in (each.name for each in node.names) for node in tree.body
        )
    elif isinstance(wanted, str):
        yield from (bool(re.match(wanted, name)) for name in names(tree, kind))
    else:
        subject, feature = kind.split()
        yield from (has_feature(node, feature, wanted) for node in definitions(tree, subject))


def outcome(reply: str, check: list[Any]) -> str:
    blocks = code_blocks(reply)
    try:
        found = list(verdicts(blocks[0].code if blocks else reply, *check))
    except (SyntaxError, ValueError):
        found = []
    return "no such code" if not found else "kept" if all(found) else "broken"


def try_rule(model: ModelClient, agent: ModelClient, rule: dict[str, Any], seed: int) -> dict[str, Any]:
    history, request, check = chat_for(rule, random.Random(f"{seed}/{rule['id']}"))
    plain = model.chat([*history, user(request)]).text
    response = InCE(model, agent=agent, history=history).send(request)
    return {
        "baseline": outcome(plain, check),
        "InCE": "asked" if response.is_question else outcome(response.text, check),
        "constraints": len(response.pool.active),
        "skipped steps": len(response.skipped),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", type=Path)
    parser.add_argument("model")
    parser.add_argument("--rules", type=int, default=51)
    parser.add_argument("--reply-tokens", type=int)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rules = json.loads(options.topics.read_text(encoding="utf-8"))["instructions"]
    model = ModelClient.connect(options.model, max_tokens=options.reply_tokens, seed=options.seed)
    rows = []
    for rule in random.Random(options.seed).sample(rules, options.rules):
        try:
            rows.append(try_rule(model, replace(model, attempts=1, max_tokens=None), rule, options.seed))
            print(f"rule {rule['id']}: {rows[-1]}", flush=True)
        except CallError as error:
            print(f"rule {rule['id']}: unscored. {error}", flush=True)
    for arm in ("baseline", "InCE"):
        kept = sum(row[arm] == "kept" for row in rows)
        print(f"{arm}: kept {kept} of {len(rows)}, {wilson(kept, len(rows)):.0%}")
    print(f"{model.budget.calls} calls, {model.budget.tokens} tokens")


if __name__ == "__main__":
    main()
