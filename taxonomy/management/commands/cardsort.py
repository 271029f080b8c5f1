from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from smellsort.cardsort import Analysis, read_sorts
from smellsort.cardsort.report import FIGURES, TABLES
from smellsort.intervals import SEED
from workspace.command import SmellsortCommand, add_json_option, usage_error

MOST_CONTESTED = 10


class Command(SmellsortCommand):
    help = "Agreement and consensus of open card sorts, from a long table (item, annotator, label) or a kardSort file."
    needs_home = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--clusters", type=int, metavar="K", help="by default, cards that most sorters put together are clustered"
        )
        parser.add_argument("--item", metavar="COL", help="the column of cards")
        parser.add_argument("--annotator", metavar="COL", help="the column of sorters")
        parser.add_argument("--label", metavar="COL", help="the column of piles")
        parser.add_argument("--flat", action="store_true", help="a / in a pile's name does not nest it")
        parser.add_argument("--seed", type=int, default=SEED, metavar="N", help="for resamples and shuffles")
        parser.add_argument("--out", type=Path, metavar="DIR", help="also write the tables and figures there")
        add_json_option(parser)

    def run(self, **options: Any) -> None:
        count = options["clusters"]
        if count is not None and count < 1:
            raise usage_error("--clusters must be 1 or more.")
        mapping = {column: options[column] for column in ("item", "annotator", "label") if options[column]}
        read = read_sorts(options["files"], nested=not options["flat"], mapping=mapping)
        analysis = Analysis(read.sorts, options["seed"])
        document = analysis.as_json(count) | {"skipped": read.skipped, "warnings": read.warnings}
        if options["out"]:
            _write_files(analysis, count, options["out"])
        self.report(document, "\n".join([*_agreement_lines(analysis), *_consensus_lines(analysis, count)]))
        for warning in read.warnings:
            self.warn(warning)
        for skip in read.skipped:
            self.warn(f"Skipped {skip['file']}, {skip['where']}: {skip['reason']}")
        if read.skipped:
            self.exit_incomplete()


def _write_files(analysis: Analysis, count: int | None, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in TABLES.items():
        (folder / f"{name}.csv").write_bytes(table(analysis, count))
    for name, figure in FIGURES.items():
        for file_format in ("svg", "pdf"):
            (folder / f"{name}.{file_format}").write_bytes(figure(analysis, count=count, file_format=file_format))


def _agreement_lines(analysis: Analysis) -> list[str]:
    kappa, matched = analysis.pair_kappa.mean, analysis.matched_kappa.mean
    lines = [
        f"Cards: {len(analysis.sorts.cards):,}. Sorters: {len(analysis.sorts.sorters):,}.",
        f"Kappa on pairs of cards: {kappa} {kappa.reason}".rstrip(),
    ]
    if len(analysis.depths) > 1:
        lines += [f"  at depth {depth}: {each}" for depth, each in analysis.depths.items()]
    if matched:
        lines.append(f"Kappa on matched piles: {matched.kappa:z.2f}, where chance gives {matched.chance:z.2f}")
    return lines


def _consensus_lines(analysis: Analysis, count: int | None) -> list[str]:
    clusters = analysis.clusters(count)
    tied = " (another cut of this size is as good)" if analysis.dendrogram.is_tied(len(clusters)) else ""
    lines = ["", f"Clusters: {len(clusters):,}{tied}"]
    lines += [f"  {cluster.name or '(no name)'}: {', '.join(cluster.cards)}" for cluster in clusters]
    if contested := analysis.contested[:MOST_CONTESTED]:
        lines += ["", "Most contested:", *(f"  {each.dispute:.2f}  {each.card}" for each in contested)]
    return lines
