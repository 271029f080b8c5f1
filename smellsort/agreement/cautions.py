"""What a reader of the figures should know, in plain words."""

from collections.abc import Iterator

from smellsort.agreement.report import Agreement, LabelAgreement
from smellsort.intervals import Estimate
from smellsort.plurals import counted

FEW_CLUSTERS = 20


def about_label(row: LabelAgreement, *, unit: str, resamples: int) -> Iterator[str]:
    if 0 < row.positive_clusters < FEW_CLUSTERS:
        yield (
            f"It is marked in only {counted(row.positive_clusters, unit)}, so kappa is unstable: one or two changed "
            "decisions would move it a long way. Rate more before relying on it."
        )
    if row.prevalence is not None and _is_paradox(row.observed, row.alpha, max(row.prevalence, 1 - row.prevalence)):
        yield (
            f"Raters agree on {row.observed:.0%} of decisions, yet kappa is low. It is so "
            f"{'rare' if row.prevalence < 0.5 else 'common'} that they would agree nearly as often by chance. "
            "Positive agreement shows how often a mark is matched."
        )
    if lost := row.cohen_kappa.undefined_resamples:
        yield f"Kappa is undefined in {lost:,} of {resamples:,} resamples, which its interval leaves out."


def about_table(report: Agreement, *, unit: str, commonest_share: float) -> Iterator[str]:
    if report.items_compared and (alone := report.items - report.items_compared):
        yield f"Only one rater rated {alone:,} of the {report.items:,} items, so those show no agreement or lack of it."
    if 0 < report.clusters < FEW_CLUSTERS:
        yield f"The intervals rest on only {counted(report.clusters, unit)}, and are probably too narrow."
    if _is_paradox(report.overall.observed, report.overall.alpha, commonest_share):
        yield (
            f"Raters agree {report.overall.observed:.0%} of the time, yet kappa and alpha are low. "
            f"{commonest_share:.0%} of the ratings give one answer, so they would agree nearly as often by chance."
        )
    undefined = sum(pair.cohen_kappa.value is None for pair in report.pairs)
    if undefined and report.overall.cohen_kappa.value is not None:
        yield f"Cohen's kappa is undefined for {counted(undefined, 'pair')} of raters, which its mean leaves out."


def _is_paradox(observed: float | None, alpha: Estimate, commonest_share: float) -> bool:
    return observed is not None and alpha.value is not None and min(observed, commonest_share) >= 0.8 > 2 * alpha.value
