"""Writes a plain codebook into a draft's rows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from smellsort.codebook import Codebook
from smellsort.codebook.lineage import Origins
from taxonomy.models import Code, CodeExample, TaxonomyVersion
from taxonomy.versions.queries import PLAIN_FIELDS

CardIds = Mapping[str, Iterable[int]]


def card_ids(version: TaxonomyVersion) -> dict[str, set[int]]:
    """The cards behind each code, by its key."""
    cards = defaultdict(set)
    for key, card_id in version.codes.filter(cards__isnull=False).values_list("key", "cards"):
        cards[key].add(card_id)
    return cards


def store_codes(version: TaxonomyVersion, book: Codebook, cards: CardIds, origins: Mapping[str, Origins]) -> None:
    """Replaces the draft's codes. Nothing points at a draft's rows, so they need not be kept."""
    version.codes.all().delete()
    rows: dict[str, Code] = {}
    for position, code in enumerate(book.codes):
        fields = {name: getattr(code, name) for name in PLAIN_FIELDS}
        rows[code.key] = Code(version=version, position=position, origins=origins.get(code.key, {}), **fields)
    Code.objects.bulk_create(rows.values())
    nested = [code for code in book.codes if code.parent]
    for code in nested:
        rows[code.key].parent = rows[code.parent]
    Code.objects.bulk_update([rows[code.key] for code in nested], ["parent"], batch_size=500)
    CodeExample.objects.bulk_create(
        CodeExample(
            code=rows[code.key],
            position=position,
            text=example.text,
            why=example.why,
            counter=example.counter,
            model_written=example.model_written,
            conversation_key=example.conversation_id,
            turn_number=example.turn,
        )
        for code in book.codes
        for position, example in enumerate(code.examples)
    )
    link = Code.cards.through
    link.objects.bulk_create(
        link(code_id=row.pk, card_id=card_id)
        for key, row in rows.items()
        for card_id in sorted(set(cards.get(key, ())))
    )
