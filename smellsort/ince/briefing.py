"""What InCE tells the model: notes beside a request, and a request to repair a draft."""

from collections.abc import Iterable, Sequence

from smellsort.ince.audit import Audit
from smellsort.ince.pool import Constraint
from smellsort.ince.review import Problem

HEADINGS = {
    "binding": "Constraints from this conversation, all of which still hold:",
    "lifted": "The user has lifted these, so they do not bind this reply:",
    "checklist": "This reply must:",
    "scope": "Change only this, and keep everything else working as it does:",
    "unclear": "The request does not settle this. Take the likeliest reading and say which you took:",
    "repair": "That draft has these problems:",
}
REPAIR = "Write the whole reply again with them mended. Change nothing else, and do not mention the draft."


def briefed(request: str, binding: Sequence[Constraint], lifted: Sequence[Constraint], audit: Audit | None) -> str:
    sections = [_section("binding", map(str, binding)), _section("lifted", _bullets(each.statement for each in lifted))]
    if audit:
        sections += [
            _section("checklist", _bullets(audit.checklist)),
            _section("scope", _bullets(audit.may_change)),
            _section("unclear", [audit.question] if audit.smell != "none" else []),
        ]
    return "\n\n".join([request, *filter(None, sections)])


def repair_request(problems: Sequence[Problem]) -> str:
    return f"{_section('repair', _bullets(problem.reason for problem in problems))}\n\n{REPAIR}"


def _section(name: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return body and f"{HEADINGS[name]}\n{body}"


def _bullets(items: Iterable[str]) -> list[str]:
    return [f"- {item}" for item in items if item.strip()]
