"""The edits of each file across turns, and what they come to, as far as the log tells.

A log holds most edits as a fragment and its replacement, and not what a command or the user did to a file.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from smellsort.chat import Edit, Turn
from smellsort.course import Action, actions


class FileEdit(NamedTuple):
    """An action, with only its edits of one file."""

    turn: int
    action: Action


def file_histories(turns: Iterable[Turn]) -> dict[str, list[FileEdit]]:
    """By file. A relative path counts as the longer one that ends in it, if there is just one."""
    edits = [(turn.number, action) for turn in turns for action in actions(turn) if action.kind == "edit"]
    paths = {file for _, action in edits for file in action.files}
    names = {path: full_path(path, paths) for path in paths}
    histories = defaultdict(list)
    for number, action in edits:
        for name in dict.fromkeys(names[file] for file in action.files):
            own = tuple(edit for edit in action.edits if names[edit.file] == name)
            histories[name].append(FileEdit(number, replace(action, edits=own)))
    return dict(histories)


def full_path(path: str, paths: Iterable[str]) -> str:
    """A path that is relative to an unknown folder is matched with absolute ones alone."""
    ending = "/" + path.replace("\\", "/").removeprefix("./")
    absolute = (other for other in paths if other.startswith("/") or other[1:2] == ":")
    longer = [other for other in absolute if other != path and other.replace("\\", "/").endswith(ending)]
    return longer[0] if len(longer) == 1 else path


def net_change(history: Sequence[FileEdit], first: int, last: int) -> list[Edit]:
    """What the edits that took effect in turns `first` to `last` come to. An edit that was undone leaves nothing."""
    pieces: list[Edit] = []
    for edit in _effective(each for each in history if each.turn < first):
        pieces = _followed_by(pieces, edit)
    is_known = len(pieces) == 1 and pieces[0].extent != "part"
    pieces = [replace(pieces[0], before=pieces[0].after)] if is_known else []
    for edit in _effective(each for each in history if first <= each.turn <= last):
        pieces = _followed_by(pieces, edit)
    return [piece for piece in pieces if piece.before != piece.after]


def _effective(history: Iterable[FileEdit]) -> list[Edit]:
    return [edit for _, action in history if action.took_effect for edit in action.edits]


def _followed_by(pieces: list[Edit], edit: Edit) -> list[Edit]:
    if edit.extent != "part":
        return [replace(edit, before=_text_at_start(pieces, edit.before))]
    for index, piece in enumerate(pieces):
        if edit.before and edit.before in piece.after:
            after = piece.after.replace(edit.before, edit.after, -1 if edit.everywhere else 1)
            joined = [*pieces[:index], replace(piece, after=after), *pieces[index + 1 :]]
            return [*joined, edit] if edit.everywhere and piece.extent == "part" else joined
    apart = []
    for piece in pieces:
        if piece.extent == "part" and (widened := _absorbed(piece, edit)):
            edit = widened
        else:
            apart.append(piece)
    return [*apart, edit]


def _text_at_start(pieces: Sequence[Edit], now: str | None) -> str | None:
    """The whole file before `pieces`, given its text after them if that is known."""
    if whole := next((piece for piece in pieces if piece.extent != "part"), None):
        return now if now is not None and whole.before == whole.after else whole.before
    for piece in reversed(pieces):
        if now is not None and piece.after and piece.before is not None:
            now = now.replace(piece.after, piece.before, 1)
    return now


def _absorbed(piece: Edit, edit: Edit) -> Edit | None:
    """The two as one, if what `edit` replaces holds all that `piece` wrote, or its first or last lines."""
    old, written = edit.before, piece.after
    if not old or not written.strip() or piece.before is None:
        return None
    if written in old:
        return replace(edit, before=old.replace(written, piece.before, 1))
    if shared := _overlap(written, old):
        return replace(piece, before=piece.before + old[shared:], after=written[:-shared] + edit.after)
    if shared := _overlap(old, written):
        return replace(edit, before=old[:-shared] + piece.before, after=edit.after + written[shared:])
    return None


def _overlap(first: str, second: str) -> int:
    """The length of the lines that end `first` and begin `second`. A lone brace or `end` is no evidence."""
    start = first.find(opening := second.partition("\n")[0])
    while start >= 0 and not second.startswith(first[start:]):
        start = first.find(opening, start + 1)
    return len(first) - start if start >= 0 and len("".join(first[start:].split())) >= 20 else 0
