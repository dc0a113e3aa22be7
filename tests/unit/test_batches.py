"""Which rows of a batch are left, when its file has changed between two attempts."""

import shutil

import pytest

from otus.errors import InvalidInput, StorageFailed
from otus.recipes.batch_rows import checked_rows, refuse_repeats
from otus.store.batches import BatchLedger
from otus.store.rows import Row
from tests.unit.test_recipes import edited
from tests.unit.test_sessions import FORMATS

RECIPE = edited(params={"id": {"type": "text"}, "sum": {"type": "number"}})


def rows(text):
    lines = enumerate((line.split(",") for line in text.split()), 2)
    given = [Row(number, {"id": name, "sum": amount}) for number, (name, amount) in lines]
    return checked_rows(RECIPE, given, {})


def attempt(folder, text, *statuses, source="rows.csv"):
    """The ids that are left to run. The first of them then end with `statuses`."""
    ledger, batch = BatchLedger.of(folder, "r", source), rows(text)
    ledger.read()
    refuse_repeats(batch, ledger)
    ledger.begin(
        {row.key: row.number for row in batch},
        {row.key: row.likeness for row in batch},
        afresh=False,
    )
    left = [row for row in batch if ledger.results.get(row.key, {}).get("status") != "done"]
    for row, status in zip(left, statuses, strict=False):
        ledger.record(row.key, {"status": status, "session": "sample"})
    return " ".join(row.values["id"] for row in left)


@pytest.mark.parametrize(
    ("now", "left"),
    [
        ("c,3 b,2 007,7.5", "c b"),  # sorted, and saved by a spreadsheet
        ("007,7.50 mended,2 c,3 d,4", "mended c d"),
        ("b,2 c,3", "b c"),
        ("007,7.50 007,7.50 b,2", "007 b"),
        ("007,750 007,7.50", "007"),
    ],
)
def test_only_the_rows_that_are_left_run(tmp_path, now, left):
    attempt(tmp_path, "007,7.50 b,2 c,3", "done", "failed")
    assert attempt(tmp_path, now) == left


@pytest.mark.parametrize("status", ["done", "running"])
def test_a_sent_row_that_was_changed_is_not_sent_again(tmp_path, status):
    attempt(tmp_path, "007,1 008,2", status)
    with pytest.raises(InvalidInput, match="Row 2 was sent before"):
        attempt(tmp_path, "7,1 8,2")


def test_a_finished_list_may_be_replaced_by_the_next(tmp_path):
    attempt(tmp_path, "a,1 b,2", "done", "done")
    assert attempt(tmp_path, "c,1 d,2") == "c d"


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("00501", "501"),
        ("2027-03-04", "3/4/27"),
        ("14.03.2027", "14-Mar-27"),
        ("12.50", "12.5"),
        ("+4930123", "4930123"),
        ("15%", "0.15"),
        ("09:30", "9:30:00"),
        ("true", "TRUE"),
    ],
)
def test_a_finished_file_saved_in_another_form_is_refused(tmp_path, before, now):
    attempt(tmp_path, f"{before},1", "done")
    with pytest.raises(InvalidInput, match="Row 3 was sent before in another form"):
        attempt(tmp_path, f"new,2 {now},1")


@pytest.mark.parametrize(
    ("before", "now"),
    [("7.5", "75"), ("A1", "B1"), ("5", "-5"), ("2027-03-04", "2027-04-04"), ("山田", "田中")],
)
def test_a_row_with_another_value_is_new(tmp_path, before, now):
    attempt(tmp_path, f"{before},1", "done")
    assert attempt(tmp_path, f"{now},1") == now


def test_a_copy_of_an_unfinished_file_is_not_sent_again(tmp_path):
    attempt(tmp_path, "a,1 b,2", "done")
    with pytest.raises(InvalidInput, match=r"unfinished batch of rows\.csv"):
        attempt(tmp_path, "a,1 b,2", source="rows.xlsx")
    attempt(tmp_path, "a,1 b,2", "done")
    assert attempt(tmp_path, "a,1 b,2", source="june.csv") == "a b"


def test_a_ledger_cut_at_any_byte_goes_on(tmp_path):
    attempt(tmp_path, "a,1 b,2", "done")
    [path] = tmp_path.iterdir()
    whole = path.read_bytes()
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        assert attempt(tmp_path, "a,1 b,2", "done") == "a b"
        assert attempt(tmp_path, "a,1 b,2") == "b"


@pytest.mark.parametrize(
    ("content", "cause"), [('{"version": 3}\n', "newer"), ("{\n", "damaged"), ("{}\n", "damaged")]
)
def test_an_unreadable_ledger_stops_the_batch(tmp_path, content, cause):
    BatchLedger.of(tmp_path, "r", "rows.csv").path.write_text(content)
    with pytest.raises(StorageFailed, match=cause):
        attempt(tmp_path, "a,1")


def test_the_first_format_still_knows_its_rows(tmp_path):
    shutil.copy(FORMATS / "batch-1.journal", tmp_path / "r-71f28b8a213f57a3.journal")
    assert attempt(tmp_path, "007,7.50 b,2 c,3") == "b c"


def test_the_second_format_knows_its_rows_in_another_form(tmp_path):
    shutil.copy(FORMATS / "batch-2.journal", tmp_path / "r-71f28b8a213f57a3.journal")
    assert attempt(tmp_path, "007,7.50 b,2 c,3") == "c"
    with pytest.raises(InvalidInput, match="another form"):
        attempt(tmp_path, "c,3 7,7.5")


def test_a_row_of_the_first_format_is_known_when_read_as_shown(tmp_path):
    shutil.copy(FORMATS / "batch-1.journal", tmp_path / "r-71f28b8a213f57a3.journal")
    ledger = BatchLedger.of(tmp_path, "r", "rows.csv")
    ledger.read()
    [row] = checked_rows(RECIPE, [Row(2, {"id": "007", "sum": "8"}, {"sum": "7.5"})], {})
    refuse_repeats([row], ledger)
    assert (row.values["sum"], ledger.results[row.key]["status"]) == ("8", "done")


def test_a_finished_file_of_the_first_format_is_not_sent_again(tmp_path):
    path = tmp_path / "r-71f28b8a213f57a3.journal"
    shutil.copy(FORMATS / "batch-1.journal", path)
    for row in rows("007,7.50 b,2 c,3"):
        BatchLedger(path).record(row.key, {"status": "done", "session": "sample"})
    with pytest.raises(InvalidInput, match="Row 2 was sent before"):
        attempt(tmp_path, "7,7.5")


def test_a_columns_clear_dates_settle_its_doubtful_ones():
    def due(*cells):
        given = [Row(number, {"due": cell}) for number, cell in enumerate(cells, 2)]
        checked = checked_rows(edited(params={"due": {"type": "date"}}), given, {})
        return checked[0].values["due"]

    assert due("1/2/2027", "3/14/2027") == "2027-01-02"
    assert due("1/2/2027", "14/3/2027") == "2027-02-01"
    for others in (["3/4/2027"], ["3/14/2027", "14/3/2027"]):
        with pytest.raises(InvalidInput, match=r"Row 2: .* could be"):
            due("1/2/2027", *others)
