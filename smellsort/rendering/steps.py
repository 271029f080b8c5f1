"""The assistant's side of a turn: its prose and its actions, in their order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from smellsort.chat import Turn
from smellsort.course import Action, Prose, course, file_name
from smellsort.plurals import counted
from smellsort.rendering.edits import render_edits
from smellsort.rendering.highlighting import Highlighter
from smellsort.rendering.literal import render_chunks
from smellsort.rendering.message import render_message
from smellsort.rendering.source import Source, Span

SECONDS_TO_COLOUR_EDITS = 0.15
HEADING_CHARACTERS = 160

_VERBS = {"read": "Read", "search": "Search", "edit": "Edit", "command": "Run"}
_EDIT_VERBS = {"part": "Edit", "file": "Write", "deleted": "Delete"}
_OUTCOMES = {
    "done": '<span class="step-done" title="It ran without an error">✓</span>',
    "failed": '<span class="badge error">failed</span>',
    "rejected": '<span class="badge warning">rejected</span>',
}


class CourseWriter:
    """`quotes` are by step, and under None for the reply. A step that is in `quotes` is open, even with none."""

    def __init__(
        self, quotes: Mapping[int | None, Sequence[Span]], *, anchor: str = "", highlight: bool = True
    ) -> None:
        self._quotes, self._anchor, self._highlight = quotes, anchor, highlight
        self._highlighter = Highlighter(SECONDS_TO_COLOUR_EDITS if highlight else 0)
        self._delegated: Mapping[int, list[Action]] = {}

    def html(self, turn: Turn) -> str:
        if not turn.steps:
            return self._prose(Prose(0, turn.reply)) if turn.reply.strip() else ""
        parts = course(turn)
        self._delegated = _delegated(part for part in parts if isinstance(part, Action))
        nested = {action.index for work in self._delegated.values() for action in work}
        own = (part for part in parts if isinstance(part, Prose) or part.index not in nested)
        pieces = []
        for is_prose, run in groupby(own, key=lambda part: isinstance(part, Prose)):
            stretch = list(run)
            if is_prose:
                pieces += [self._prose(part) for part in stretch if isinstance(part, Prose)]
            else:
                pieces.append(f'<div class="steps">{self._steps([p for p in stretch if isinstance(p, Action)])}</div>')
        return "".join(pieces)

    def step(self, action: Action) -> str:
        work = self._delegated.get(action.index, [])
        is_open = bool(action.edits) or not action.took_effect or self._is_wanted([action, *work])
        name = f' id="{self._anchor}-step-{action.index}"' if self._anchor else ""
        file = f' data-file="{escape(action.files[0])}"' if action.files else ""
        inside = f'<div class="steps">{self._runs(work)}</div>' if work else ""
        return (
            f'<details class="step {action.kind} {action.outcome}"{name} data-step="{action.index}"{file}'
            f"{' open' if is_open or any(each.edits for each in work) else ''}>"
            f"<summary>{' '.join(_heading(action, work))}</summary>"
            f'<div class="message" data-side="step">{self._body(action)}</div>{inside}</details>'
        )

    def _prose(self, prose: Prose) -> str:
        quotes = self._quotes.get(None, ())
        html = render_message(prose.text, "reply", quotes=quotes, highlight=self._highlight, start=prose.start)
        return f'<div class="message" data-side="reply">{html}</div>'

    def _steps(self, actions: Sequence[Action]) -> str:
        """A sub-agent whose starting call the log lacks gets a heading of its own."""
        pieces = []
        for agent, run in groupby(actions, key=lambda action: action.agent):
            work = list(run)
            if agent:
                heading = f'<span class="step-verb">Sub-agent</span> <span class="step-target">{_tally(work)}</span>'
                is_open = self._is_wanted(work) or any(action.edits for action in work)
                pieces.append(_group(heading, self._runs(work), is_open=is_open))
            else:
                pieces.append(self._runs(work))
        return "".join(pieces)

    def _runs(self, actions: Sequence[Action]) -> str:
        pieces = []
        for is_looking, run in groupby(actions, key=lambda each: each.kind in ("read", "search") and each.took_effect):
            steps = list(run)
            html = "".join(map(self.step, steps))
            if is_looking and len(steps) > 1:
                names = ", ".join(dict.fromkeys(file_name(file) for step in steps for file in step.files))
                heading = f'<span class="step-verb">{_tally(steps)}</span> {_target(escape(_clipped(names)))}'
                html = _group(heading, html, is_open=self._is_wanted(steps))
            pieces.append(html)
        return "".join(pieces)

    def _is_wanted(self, actions: Iterable[Action]) -> bool:
        return any(action.index in self._quotes for action in actions)

    def _body(self, action: Action) -> str:
        source, end = Source(action.text, self._quotes.get(action.index, ())), len(action.request)
        if action.edits:
            request = render_edits(action, source, self._highlighter)
        else:
            request = f'<div class="request">{render_chunks(source, 0, end)}</div>' if end else ""
        result = render_chunks(source, end + 2 if end else 0, len(action.text))
        return request + (f'<div class="output" tabindex="-1">{result}</div>' if result else "")


def _delegated(actions: Iterable[Action]) -> dict[int, list[Action]]:
    """Each sub-agent's actions, with those of its own sub-agents, by the index of the call that started it."""
    starters: dict[str, int] = {}
    work = defaultdict(list)
    for action in actions:
        starter = starters.get(action.agent)
        if starter is not None:
            work[starter].append(action)
        if action.call_id:
            starters[action.call_id] = action.index if starter is None else starter
    return work


def _group(heading: str, steps: str, *, is_open: bool) -> str:
    opened = " open" if is_open else ""
    return f'<details class="step-group"{opened}><summary>{heading}</summary><div class="steps">{steps}</div></details>'


def _heading(action: Action, work: Sequence[Action]) -> Iterator[str]:
    verb = _EDIT_VERBS[action.edits[0].extent] if action.edits else _VERBS.get(action.kind, action.tool or "System")
    yield f'<bdi class="step-verb" title="{escape(action.tool[:100])}">{escape(_clipped(verb))}</bdi>'
    if action.files:
        yield _target(", ".join(map(_short_path, action.files[:5])))
    else:
        yield _target(escape(_clipped(action.target or action.result)))
    if work:
        yield f'<span class="badge">{_tally(work)}</span>'
    if action.edits:
        yield '<span class="added">+{}</span> <span class="removed">−{}</span>'.format(*action.line_counts)
    elif action.kind == "edit":
        yield '<span class="badge">the log has no diff</span>'
    if action.outcome and (action.kind == "command" or not action.took_effect):
        yield _OUTCOMES[action.outcome]
    if action.kind == "command" and (last := action.result.rstrip().rpartition("\n")[2]):
        yield f'<bdi class="step-result">{escape(_clipped(last))}</bdi>'


def _target(html: str) -> str:
    return f'<bdi class="step-target">{html}</bdi>'


def _clipped(text: str) -> str:
    return " ".join(text[: HEADING_CHARACTERS * 2].replace("\0", "").split())[:HEADING_CHARACTERS]


def _short_path(path: str) -> str:
    *folders, name = re.split(r"[/\\]", path.rstrip("/\\"))
    folder = "".join(f"{part}/" for part in (["…", *folders[-2:]] if len(folders) > 3 else folders))
    return f'<span title="{escape(path[:500])}">{escape(_clipped(folder))}<b>{escape(_clipped(name))}</b></span>'


def _tally(actions: Sequence[Action]) -> str:
    kinds = Counter(action.kind for action in actions)
    nouns = {"search": ("search", "searches"), "other": ("other step",)}
    return ", ".join(counted(count, *nouns.get(kind, (kind,))) for kind, count in kinds.items())
