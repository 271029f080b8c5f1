"""What the card, the Croissant file and the report all say about an edition."""

from corpus.contents.disclosure import Disclosure
from corpus.contents.terms import WITHDRAWN
from ingest.models import Source
from smellsort.plurals import counted

TERMS: dict[str, str] = {
    Source.Sharing.PUBLIC: "may be passed on",
    Source.Sharing.INTERNAL: "internal",
    Source.Sharing.FORBIDDEN: "may not be passed on",
    WITHDRAWN: "withdrawn",
}


def summary(disclosure: Disclosure) -> str:
    counts = disclosure.manifest["counts"]
    return (
        f"This release holds {counted(counts['turns'], 'settled turn')} from "
        f"{counted(counts['conversations'], 'coding conversation')} with a language model. "
        f"They are labelled with the {counted(len(disclosure.book.labels), 'code')} of "
        f"“{disclosure.book.name}”, version {disclosure.manifest['taxonomy_version']}. "
        f"{counted(counts['unresolved'], 'turn is', 'turns are')} unresolved and kept apart."
    )


def edition_notes(disclosure: Disclosure) -> list[str]:
    if disclosure.is_public:
        notes = [
            "This is the public edition. It leaves out the text, quotes, notes and codebook examples of every source "
            "that is not public. Its labels and splits are those of the internal edition."
        ]
    else:
        notes = ["This is the internal edition. It may hold text of internal sources: do not publish it."]
    if any(not source["has_text"] and source["terms"] != WITHDRAWN for source in disclosure.sources):
        notes.append("Text that is left out can be matched to its source by conversation_id, turn and text_sha256.")
    if any(source["has_text"] and source["terms"] == Source.Sharing.FORBIDDEN for source in disclosure.sources):
        notes.append("It holds text from a source whose licence forbids passing that text on.")
    if WITHDRAWN in {
        *(source["terms"] for source in disclosure.sources),
        *disclosure.manifest["example_terms"].values(),
    }:
        notes.append("A source has been withdrawn. Its text is erased, and its labels remain.")
    if disclosure.is_masked:
        notes.append(
            "Credentials and e-mail addresses are masked with asterisks wherever a pattern found them. The text keeps "
            "its length, so offsets still hold. Names and other personal details are not masked."
        )
    else:
        notes.append("Credentials and e-mail addresses are not masked.")
    return notes


def label_notes(disclosure: Disclosure) -> list[str]:
    """What a reader must know before trusting the labels."""
    counts, notes = disclosure.manifest["counts"], []
    if labelled_by_models_only(disclosure):
        notes.append("Every label here was made by a model. No figure in it says how well people agree.")
    elif counts["by_models"]:
        notes.append(f"Settled turns with labels made by a model (see labelled_by): {counts['by_models']:,}.")
    if counts["single_rater"]:
        notes.append(f"Settled turns that only one rater saw (see raters): {counts['single_rater']:,}.")
    if by_vote := counts["settled_by"].get("majority"):
        notes.append(f"Turns that an expert chose to settle by majority vote (see settled_by): {by_vote:,}.")
    if helped := [f"“{each['name']}”" for each in disclosure.manifest["rounds"] if each["with_suggestions"]]:
        notes.append(f"Raters saw a detector's suggestions (see with_suggestions) in {', '.join(helped)}.")
    if any(source["is_simulated"] for source in disclosure.sources):
        notes.append("Some conversations are simulated: a model played the user.")
    if counts["left_out"]:
        notes.append(
            f"Conversations that duplicate others on two sides of an earlier release: {counts['left_out']:,}. They "
            "are in no split, and only their ratings are given."
        )
    return notes


def labelled_by_models_only(disclosure: Disclosure) -> bool:
    raters = {rater for figures in disclosure.manifest["agreement"].values() for rater in figures["annotators"]}
    return bool(raters) and raters <= set(disclosure.manifest["models"])


def licences(disclosure: Disclosure) -> list[str]:
    """Of the labels, and of the text that the edition holds."""
    of_text = (source["licence"] for source in disclosure.sources if source["has_text"])
    return [licence for licence in dict.fromkeys([disclosure.options.licence, *of_text]) if licence]
