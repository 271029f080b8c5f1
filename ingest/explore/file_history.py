"""A file's history, as the reader and the experts' pages ask for it."""

from collections.abc import Sequence
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from rest_framework import serializers

from smellsort.chat import Turn
from smellsort.course import Action
from smellsort.errors import InputError
from smellsort.file_history import file_histories, full_path, net_change
from smellsort.rendering.steps import CourseWriter


class FileQuerySerializer(serializers.Serializer):
    file = serializers.CharField(default="", trim_whitespace=False, help_text="By default, the one edited last.")
    first = serializers.IntegerField(default=None, help_text="The first turn whose edits count.")
    last = serializers.IntegerField(default=None, help_text="The last turn whose edits count.")


class FileHistorySerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.CharField(), help_text="Every file that was edited.")
    file = serializers.CharField()
    turns = serializers.ListField(child=serializers.IntegerField(), help_text="Those that edit the file.")
    first = serializers.IntegerField()
    last = serializers.IntegerField()
    html = serializers.CharField(help_text="What the edits come to, and then each of them.")


def file_history(turns: Sequence[Turn], *, file: str, first: int | None, last: int | None) -> dict[str, Any]:
    histories = file_histories(turns)
    if not histories:
        raise InputError("No step here edits a file.")
    file = full_path(file, histories) if file and file not in histories else file
    if file and file not in histories:
        raise InputError(f"No step here edits {file[-200:]}.")
    file = file or max(histories, key=lambda name: (histories[name][-1].turn, histories[name][-1].action.index))
    history = histories[file]
    numbers = sorted({each.turn for each in history})
    first, last = sorted([first or numbers[0], last or numbers[-1]])
    shown = [each for each in history if first <= each.turn <= last]
    change, writer = tuple(net_change(history, first, last)), CourseWriter({})
    context = {
        "change": mark_safe(writer.step(Action(0, "", "edit", file, change))) if change else "",
        "lacks_start": any(edit.before is None and edit.extent == "file" for edit in change),
        "without_diff": sum(not action.edits for _, action in shown),
        "edits": [(turn, action.index, mark_safe(writer.step(action))) for turn, action in shown],
    }
    html = render_to_string("ingest/turns/file_history.html", context)
    return {"files": sorted(histories), "file": file, "turns": numbers, "first": first, "last": last, "html": html}
