"""How the sessions were found and drawn."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Count

from annotator.models import Round, RoundSession
from corpus.contents.public import PUBLIC_FILTERS, PUBLIC_STRATA, Audience
from corpus.report.parts import Part, table
from ingest.explore.filters import Filters
from ingest.explore.funnel_counts import funnel
from ingest.models import Auditor, Sample, Split
from ingest.samples.frames import frame_in_words
from ingest.session_audits.results import audit_results
from smellsort.plurals import counted
from smellsort.sampling import ALGORITHM
from workspace.models import Project

_UNSPLIT = {Split.Method.WHOLE: "kept whole, as one session each", Split.Method.SIMULATED: "simulated"}


def filters(project: Project, rounds: Sequence[Round], audience: Audience) -> Part:
    steps = funnel(project, fresh=True)
    if not project.splits.exists():
        steps = [step for step in steps if step.count and step.key != "unsplit"]
    counts: Counter[str] = Counter()
    for step in steps:
        label = step.stage if audience.is_public else step.label
        counts[f"less: {label}" if step.is_loss else label] += step.count
    if imported := RoundSession.objects.filter(round__in=[round for round in rounds if round.is_imported]):
        counts["Conversations with imported labels"] = len({*imported.values_list("session__conversation")})
    rows = [[label, count] for label, count in counts.items()]
    methods = dict(project.splits.values_list("method").annotate(Count("pk")))
    ways = [
        f"{counted(methods[method], 'conversation was', 'conversations were')} "
        f"{_UNSPLIT.get(method, f'split into coding sessions by {method.label}')}."
        for method in Split.Method
        if method in methods
    ]
    return Part(
        [" ".join(ways) or "No conversation was split."],
        [table("The project's funnel when the release was frozen", ["Step", "Count"], rows)],
    )


def audits(project: Project, audience: Audience) -> Part:
    """An audit that is under way is left out, since its auditors may read the report."""
    paragraphs = []
    for audit in project.session_audits.exclude(auditors__in=Auditor.objects.filter(finished_at=None)).order_by("pk"):
        results = audit_results(audit)
        if results.checked:
            named = f"the audit “{name}”" if (name := audience.view(audit).name) else "an audit"
            paragraphs.append(
                f"In {named}, {counted(len(results.by_auditor), 'auditor')} checked {results.checked:,} of the "
                f"{audit.frame_size:,} sessions, drawn at random with the seed {audit.seed}. They found "
                f"{results.accuracy:.0%} of them correctly split. Cohen's κ between the auditors was {results.kappa}."
            )
    return Part(paragraphs or ["No finished audit has measured the split's accuracy."])


def sampling(rounds: Sequence[Round], audience: Audience) -> Part:
    part = Part()
    for round in rounds:
        if round.sample:
            part += Part([f"The round “{round}” took its sessions from the sample “{round.sample}”."])
        else:
            how = "Its labels were imported" if round.is_imported else "Its sessions were chosen directly"
            part += Part([f"The round “{round}” has no sample. {how}, so its rates do not estimate prevalence."])
    samples = dict.fromkeys(round.sample for round in rounds if round.sample)
    return sum((_sample(_for_the_public(each) if audience.is_public else each) for each in samples), part)


def _for_the_public(sample: Sample) -> Sample:
    shown = Audience(is_public=True).view(sample)
    listed = {name: value for name, value in sample.filters.items() if name in PUBLIC_FILTERS}
    shown.frame = frame_in_words(sample.project, Filters.of(listed), ())
    if shown.frame != sample.frame:
        shown.frame += ", narrowed further as the internal edition says"
    shown.stratify_by = sample.stratify_by.partition(":")[0]
    shown.strata = [
        {"name": stratum["name"] if sample.stratify_by in PUBLIC_STRATA else f"stratum {number}"}
        | {"frame": stratum["frame"], "size": stratum["size"]}
        for number, stratum in enumerate(sample.strata, 1)
    ]
    return shown


def _sample(sample: Sample) -> Part:
    frame = f" ({sample.frame})" if sample.frame else ""
    sentences = [
        f"The sample “{sample}” holds {sample.size:,} of {counted(sample.frame_size, 'eligible session')}{frame}, "
        f"drawn with the seed {sample.seed}.",
        f"Its size was calculated as follows. {sample.formula}" if sample.formula else "Its size was set by the team.",
    ]
    sentences.append(ALGORITHM if sample.is_random else "It is not a random sample.")
    if not sample.stratify_by:
        return Part([" ".join(sentences)])
    rows = [[stratum["name"], stratum["frame"], stratum["size"]] for stratum in sample.strata]
    strata = table(f"Strata of “{sample}”, by {sample.stratify_by}", ["Stratum", "Frame", "Drawn"], rows)
    return Part([" ".join(sentences)], [strata])
