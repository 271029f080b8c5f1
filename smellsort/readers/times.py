"""When a chat began, as programs and spreadsheets write it. A time that could be two is left unknown."""

import re
from datetime import UTC, datetime, timedelta

_YEAR_LAST = re.compile(r"(\d\d?)([./-])(\d\d?)\2\d\d(?:\d\d)?(?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT_DATE = re.compile(r"\d{8}")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_LONGEST = 60


def moment(value: object, *, day_first: bool | None = None) -> datetime | None:
    """A time in UTC. One without a zone is taken as UTC. `day_first` settles a date such as 01/02/2024."""
    try:
        if isinstance(value, str):
            value = _read(value.strip().removesuffix(" UTC"), day_first)
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        if isinstance(value, int | float) and value > 1:
            return datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def puts_day_first(text: str) -> bool | None:
    """What a date with its year last shows about the order of its day and month, if anything."""
    if not (found := _YEAR_LAST.match(text)):
        return None
    if int(found[3]) > 12:
        return False
    return True if int(found[1]) > 12 or found[2] == "." else None


def _numbered(number: float) -> datetime | float | None:
    """Unix time, or a spreadsheet's count of days. For any chat's date they lie far apart."""
    if number > 1e8:
        return number
    return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)) if 36_000 < number < 80_000 else None


def _read(text: str, day_first: bool | None) -> datetime | float | None:
    if not 0 < len(text) <= _LONGEST:
        return None
    if _NUMBER.fullmatch(text) and not _COMPACT_DATE.fullmatch(text):
        return _numbered(float(text.replace(",", ".")))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _spelled_out(text, day_first)


def _spelled_out(text: str, day_first: bool | None) -> datetime | None:
    from dateutil.parser import parse

    day_first = day_first if (shown := puts_day_first(text)) is None else shown
    orders = [False] if not _YEAR_LAST.match(text) else [True, False] if day_first is None else [day_first]
    # dateutil fills in what is missing, so a date is whole only if other defaults give the same.
    readings = {
        parse(text, default=default, dayfirst=order, tzinfos=_offset)
        for order in orders
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    }
    return readings.pop() if len(readings) == 1 else None


def _offset(name: str | None, seconds: int | None) -> int:
    if name and seconds is None:
        raise ValueError(f"{name} can mean several time zones.")
    return seconds or 0
