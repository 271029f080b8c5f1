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
# Of a line and a page of a one-column paper, in characters. A column's margins take about three.
_LINE, _SMALL_LINE, _MARGINS, _PAGE = 70, 90, 3, 2500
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
    """A `booktabs` tabular, inside a floating table if it has a caption. One of over a page is a `longtable`."""
    rows = list(rows)
    head, body, numeric = _cells(headers, rows, latex_escape)
    plain_head, plain_body, _ = _cells(headers, rows, str)
    first, *rest = (" & ".join(row) + r" \\" for row in [head, *body])
    is_long = sum(len(cell) for row in plain_body for cell in row) > _PAGE
    columns, is_scaled = _columns([plain_head, *plain_body], numeric, may_scale=not is_long)
    size = [r"\footnotesize"] if "p" in columns else []
    title = [rf"\caption{{{latex_escape(caption)}}}"] if caption else []
    title += [rf"\label{{{re.sub(r'[^A-Za-z0-9:-]', '-', label)}}}"] if caption and label else []
    if is_long:
        top = [*title, *[r"\\"] * bool(title), r"\toprule", first, r"\midrule", r"\endfirsthead"]
        top += [r"\toprule", first, r"\midrule", r"\endhead"]
        lines = ["{", *size, rf"\begin{{longtable}}{{{columns}}}", *top, *rest, r"\bottomrule", r"\end{longtable}", "}"]
        return "\n".join(["% This table needs the longtable package.", *lines]) + "\n"
    lines = [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        first,
        r"\midrule",
        *rest,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    if is_scaled:
        fallback = r"\providecommand{\resizebox}[3]{#3} % With the graphicx package it shrinks to fit the line."
        lines = [fallback, r"\resizebox{\linewidth}{!}{%", *lines[:-1], f"{lines[-1]}}}"]
    lines = ["{", *size, *lines, "}"] if size else lines
    if caption:
        lines = [r"\begin{table}", r"\centering", *title, *lines, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _columns(rows: list[list[str]], numeric: list[bool], *, may_scale: bool) -> tuple[str, bool]:
    """`l` and `r` columns never wrap, so in a table that is too wide each gets a share of the line.

    Also says whether the table must be scaled down, because even its single words do not fit.
    """
    columns = [[row[at] for row in rows if at < len(row)] for at in range(len(numeric))]
    wanted = [max(map(len, column)) + _MARGINS for column in columns]
    if sum(wanted) <= _LINE:
        return "".join("r" if is_numeric else "l" for is_numeric in numeric), False
    least = [max(map(len, " ".join(column).split()), default=0) + _MARGINS for column in columns]
    if may_scale and sum(least) > _SMALL_LINE:
        return "".join(f"p{{{0.52 * (width - _MARGINS):.1f}em}}" for width in least), True
    # The square root keeps one long column from squeezing the others to a word a line.
    claims = [(most - fewest) ** 0.5 for most, fewest in zip(wanted, least, strict=True)]
    spare = max(_SMALL_LINE - sum(least), 0) / (sum(claims) or 1)
    widths = [fewest + spare * claim for fewest, claim in zip(least, claims, strict=True)]
    shares = (0.99 * width / sum(widths) for width in widths)
    return "".join(rf"p{{\dimexpr {share:.3f}\linewidth-2\tabcolsep\relax}}" for share in shares), False


def _cells(
    headers: Sequence[str], rows: Rows, escape: Callable[[str], str]
) -> tuple[list[str], list[list[str]], list[bool]]:
    texts = [["" if cell is None else str(cell) for cell in row] for row in rows]
    columns = ([row[i] for row in texts if i < len(row) and row[i]] for i in range(len(headers)))
    numeric = [sum(bool(_FIGURE.match(cell)) for cell in column) > len(column) / 2 for column in columns]
    return list(map(escape, headers)), [list(map(escape, row)) for row in texts], numeric
