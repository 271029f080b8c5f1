"""Reads rendered HTML as the reader's script does."""

from dataclasses import dataclass
from html.parser import HTMLParser


@dataclass
class Run:
    start: int
    end: int | None
    text: str = ""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.runs, self.elements, self.unplaced, self.marked = [], [], "", ""
        self._open = []
        # As in a browser, before any tag is read.
        self.feed(html.replace("\r\n", "\n").replace("\r", "\n").replace("\0", ""))
        self.close()
        assert not self._open

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.elements.append((tag, attrs))
        run = None
        if "data-o" in attrs:
            run = Run(int(attrs["data-o"]), int(attrs["data-e"]) if "data-e" in attrs else None)
            self.runs.append(run)
        if tag not in ("br", "hr"):
            self._open.append((tag, run))

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        tags = [tag for tag, _ in self._open]
        if run := next((run for _, run in self._open if run), None):
            run.text += data
        elif "summary" not in tags:
            self.unplaced += data
        if "mark" in tags:
            self.marked += data

    @property
    def tags(self):
        return [tag for tag, _ in self.elements]

    @property
    def text(self):
        return "".join(run.text for run in self.runs)

    def offset_of(self, word):
        (run,) = [run for run in self.runs if word in run.text]
        return run.start + run.text.index(word)
