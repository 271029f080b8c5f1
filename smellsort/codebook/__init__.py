"""Taxonomies as plain data: the tree of codes, the built-in one, its files, and the lineage between versions."""

from smellsort.codebook.builtin import builtin_codebook
from smellsort.codebook.files import read_codebook, write_codebook
from smellsort.codebook.questions import Question
from smellsort.codebook.tree import AppliesTo, Code, Codebook, Example, make_key

__all__ = [
    "AppliesTo",
    "Code",
    "Codebook",
    "Example",
    "Question",
    "builtin_codebook",
    "make_key",
    "read_codebook",
    "write_codebook",
]
