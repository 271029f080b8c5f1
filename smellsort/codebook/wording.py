"""How the parts of a code are called wherever people read them."""

from smellsort.codebook.tree import Code, Example

HEADINGS = {
    "definition": "Definition",
    "use_when": "Use when",
    "avoid_when": "Do not use when",
    "applies_to": "Applies to",
    "needs_earlier_turn": "Needs an earlier turn",
    "choice": "Choice",
    "unit": "Unit",
}


def field_text(code: Code, name: str) -> str:
    value = getattr(code, name)
    return ("yes" if value else "no") if isinstance(value, bool) else value


def example_heading(example: Example) -> str:
    """Such as "Counter-example (model-written)" or "Example (turn 3 of 8f2c)"."""
    notes = ["model-written"] if example.model_written else []
    if example.conversation_id:
        notes.append(f"turn {example.turn} of {example.conversation_id}")
    heading = "Counter-example" if example.counter else "Example"
    return f"{heading} ({'; '.join(notes)})" if notes else heading
