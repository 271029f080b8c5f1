"""Tables for reports and papers. Format numbers before passing them; columns of numbers are set to the right."""

import re
from collections.abc import Callable, Sequence

from smellsort.tables.spreadsheets import Rows

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"κ": r"$\kappa$", "α": r"$\alpha$", "±": r"$\pm$", "−": "$-$", "≥": r"$\geq$", "≤": r"$\leq$", "×": r"$\times$"}
)
_FIGURE = re.compile(r"[-−+]?[\d.][\d\s.,%()\[\]±−–+/-]*$")


def latex_escape(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)


def markdown_escape(text: str) -> str:
    """The text on one line, safe in a table cell or a sentence."""
    return re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def markdown_table(headers: Sequence[str], rows: Rows) -> str:
    head, body, numeric = _cells(headers, rows, markdown_escape)
    rule = ["---:" if is_numeric else "---" for is_numeric in numeric]
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, rule, *body])


def latex_table(headers: Sequence[str], rows: Rows, *, caption: str = "", label: str = "") -> str:
    """A `booktabs` tabular, inside a floating table if it has a caption."""
    head, body, numeric = _cells(headers, rows, latex_escape)
    first, *rest = (" & ".join(row) + r" \\" for row in [head, *body])
    alignment = "".join("r" if is_numeric else "l" for is_numeric in numeric)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", first, r"\midrule", *rest, r"\bottomrule"]
    lines.append(r"\end{tabular}")
    if caption:
        anchor = [rf"\label{{{re.sub(r'[^A-Za-z0-9:-]', '-', label)}}}"] if label else []
        opening = [r"\begin{table}", r"\centering", rf"\caption{{{latex_escape(caption)}}}", *anchor]
        lines = [*opening, *lines, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _cells(
    headers: Sequence[str], rows: Rows, escape: Callable[[str], str]
) -> tuple[list[str], list[list[str]], list[bool]]:
    texts = [["" if cell is None else str(cell) for cell in row] for row in rows]
    columns = ([row[i] for row in texts if i < len(row) and row[i]] for i in range(len(headers)))
    numeric = [sum(bool(_FIGURE.match(cell)) for cell in column) > len(column) / 2 for column in columns]
    return list(map(escape, headers)), [list(map(escape, row)) for row in texts], numeric
