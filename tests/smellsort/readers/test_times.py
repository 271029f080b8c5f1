from datetime import UTC, datetime

import pytest

from smellsort.readers import read_chats
from smellsort.readers.times import moment

NOON = datetime(2024, 3, 14, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-14T13:00:00+01:00", "2024/03/14 12:00", "14.03.2024 12:00:00", "14/03/24 12:00"),
        *("3/14/2024 12:00 PM", "Thu, 14 Mar 2024 12:00:00 GMT", "45365,5", "1710417600", 1710417600000),
    ],
)
def test_a_time_is_read_as_programs_and_spreadsheets_write_it(written):
    assert moment(written) == NOON


@pytest.mark.parametrize(
    "written", ["01/02/2024", "12:00", "March 2024", "7", "14 Mar 2024 12:00 CST", "soon", "9" * 40]
)
def test_nothing_is_guessed(written):
    assert moment(written) is None


@pytest.mark.parametrize(("other", "month"), [("25/02/2024", 2), ("02/25/2024", 1)])
def test_a_tables_other_dates_tell_the_day_from_the_month(tmp_path, other, month):
    (table := tmp_path / "chats.csv").write_text(f"id,prompt,answer,date\n1,a,b,01/02/2024\n2,c,d,{other}\n")
    assert next(iter(read_chats(table))).started_at.month == month
