"""Model-written turns to build conversations from."""

from smellsort.chat import Turn

RENAME = (
    "Write a Python script that renames my photos by the date they were taken.",
    "This reads each photo's EXIF date:\n```python\nfor photo in folder.glob('*.jpg'):\n"
    "    taken_at = read_exif_date(photo)\n    photo.rename(folder / f'{taken_at}.jpg')\n```",
)
RENAME_ERROR = (
    'Traceback (most recent call last):\n  File "rename.py", line 2, in read_exif_date\nKeyError: 36867',
    "That photo has no EXIF date, so the lookup fails. Skip such photos, or rename them by the time of the file.",
)
RENAME_MORE = (
    "Back to the photos: make the rename handle PNG files as well.",
    "```python\nfor photo in [*folder.glob('*.jpg'), *folder.glob('*.png')]:\n"
    "    taken_at = read_exif_date(photo)\n    photo.rename(folder / f'{taken_at}{photo.suffix}')\n```",
)
INVOICES = (
    "How do I find customers with unpaid invoices in PostgreSQL?",
    "Join customers to invoices and keep the unpaid rows:\n```sql\nSELECT DISTINCT c.email FROM customers c\n"
    "JOIN invoices i ON i.customer_id = c.id WHERE i.paid_at IS NULL;\n```",
)
SOUP = (
    "What can I cook tonight with leeks and potatoes?",
    "Make a soup. Soften the sliced leeks in butter, add diced potatoes and stock, simmer for twenty minutes, "
    "then blend it and season with pepper, nutmeg and a spoonful of cream.",
)
HELLO = ("hi", "Hello! What would you like to work on?")
THANKS = ("thanks", "You're welcome!")


def turns(*pairs):
    return [Turn(number, *pair) for number, pair in enumerate(pairs, 1)]


def groups(split):
    return [list(session.turns) for session in split.sessions]
