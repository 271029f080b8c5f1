def counted(number: int, noun: str, plural: str = "") -> str:
    """“1 turn” or “1,200 turns”. Give `plural` where it is more than an added s."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
