"""A number, a unit, a date or a cell is read whole, or the answer is withheld."""

import datetime

import openpyxl
import pandas as pd
import pytest

import ima
from tests.samples import python


def answer(rules, question, facts=None):
    return ima.ask(rules, question, facts=facts, strict=True)[0]


def flagged(test, value):
    return answer(
        f"A crate is flagged if its reading is {test}. The reading of crate 4 is {value}.", "Is crate 4 flagged?"
    )


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("2 345 678", "2345678"),
        ("12'500.5", "12500.5"),
        ("₹12,34,567", "₹1234567"),
        ("€2.750,25", "€2750.25"),
        ("7,5 kg", "7.5 kg"),
        ("3 400 euros", "€3400"),
        ("-£30", "minus £30"),
        ("−8", "-8"),
        ("6 degrees below zero", "-6 degrees"),
        ("£2.5m", "£2,500,000"),
        ("$40K", "$40,000"),
        ("half a million", "500000"),
        ("three hundred and twenty five thousand", "325000"),
        ("2½ kg", "2500 g"),
        ("1 3/4 miles", "1.75 miles"),
        ("two and a half hours", "150 minutes"),
        ("three quarters of an hour", "45 minutes"),
        ("a quarter of a mile", "440 yards"),
        ("a year and a half", "18 months"),
        ("1 hour 40 minutes", "100 minutes"),
        ("2 kg and 50 g", "2.05 kg"),
        ("1 day, 2 hours and 30 minutes", "26.5 hours"),
        ("5 ft 9", "69 inches"),
        ("5'9\"", "69 inches"),
        ("9 st 4 lb", "130 lb"),
        ("4 dollars and 5 cents", "$4.05"),
        ("75p", "£0.75"),
        ("250mcg", "0.25 mg"),
        ("75 cl", "0.75 litres"),
        ("2 hectares", "20,000 square metres"),
        ("212 °F", "100 degrees Celsius"),
        ("36 km/h", "10 metres per second"),
        ("2 g/L", "2000 mg/L"),
        ("3/4", "75%"),
        ("Monday 3rd March 2025", "2025-03-03"),
        ("March 3, 2025", "03-Mar-2025"),
        ("6:30 in the evening", "18:30"),
        ("6.30pm", "18:30"),
        ("6 pm on 3 March 2025", "2025-03-03T18:00"),
    ],
)
def test_two_spellings_of_a_value_are_equal(written, plain):
    for test, value in ((written, plain), (plain, written)):
        assert flagged(f"at least {test}", value).answer is True
        assert flagged(f"more than {test}", value).answer is False


@pytest.mark.parametrize(
    ("test", "inside", "outside"),
    [
        ("between $2 and $8 million", "$3,000,000", "$900"),
        ("between 500 and 2 million", "900", "400"),
        ("$20-50k", "$30,000", "$25"),
        ("between 3 and 6 pm", "4 pm", "4 am"),
        ("between 11 and 2 pm", "11:30 am", "11:30 pm"),
        ("from 9am-5pm", "noon", "8 am"),
        ("between 10 pm and midnight", "11 pm", "9 pm"),
        ("between 4 and 20 July 2026", "4 July 2026", "10 June 2026"),
        ("4–20 July 2026", "9 July 2026", "3 July 2026"),
        ("between 4 June and 20 July 2026", "9 June 2026", "9 June 2025"),
        ("between March and May 2026", "9 April 2026", "9 February 2026"),
        ("between 500 g and 2 kg", "2 lb", "1 lb"),
        ("between July 4 and 20, 2026", "9 July 2026", "21 July 2026"),
        ("65+", "65", "64"),
        ("at most 3 months", "80 days", "94 days"),
    ],
)
def test_a_range_shares_its_ending(test, inside, outside):
    assert (flagged(test, inside).answer, flagged(test, outside).answer) == (True, False)


@pytest.mark.parametrize(
    ("test", "value", "named"),
    [
        ("at most 3 months", "90 days", "90 days"),
        ("at most 4 litres", "1 gallon", "1 gallon"),
        ("at most 9 kg", "4 sacks", "4"),
        ("at most 9 kg", "4 litres", "4 litres"),
        ("at most €900", "€1.250", "€1.250"),
        ("at most $900", "500 CAD", "500 CAD"),
        ("at most 5%", "0.4", "0.4"),
        ("at least 4", "4/5", "4/5"),
        ("at most 9 kg", "roughly 9 kg", "roughly 9 kg"),
        ("at most $90", "$50 + $60", "$50 + $"),
        ("at most $90", "$80 plus tax", "plus"),
        ("at least $0", "$50-", "a minus"),
        ("at most 9 m", "3 m 40 kg", "3 m 40"),
        ("before 1 May 2026", "03/06/2026", "03/06/2026"),
        ("before 1 May 2026", "30 February 2026", "30 February 2026"),
        ("before 1 May 2026", "Friday 2 March 2026", "Friday 2 March 2026"),
        ("before 5 pm", "3 pm EST", "3 pm EST"),
    ],
)
def test_a_value_in_doubt_withholds_and_is_named(test, value, named):
    found = flagged(test, value)
    assert found.answer is None and named in " ".join(found.warnings)


def test_arithmetic_withholds():
    rules = "A trip is approved if its fare plus its fee is at most $90."
    found = answer(rules, "Is T1 approved?", [{"trip_id": "T1", "fare": "$80", "fee": "$20"}])
    assert found.answer is None and "arithmetic" in " ".join(found.warnings)


@pytest.mark.parametrize(("when", "expected"), [("10 days ago", True), ("3 weeks ago", False), ("on 3 May 2026", None)])
@pytest.mark.parametrize("span", ["within the last 14 days", "in the past two weeks"])
def test_a_recent_span(span, when, expected):
    assert answer(f"Anyone who joined {span} is new. Ida joined {when}.", "Is Ida new?").answer is expected


def test_a_plain_age_is_in_years():
    rules = "Anyone who is over 12 may ride. Ida is 30 months old. Jo is 200 months old."
    assert answer(rules, "Who may ride?").matches == ["Jo"]


@pytest.mark.slow
def test_counted_things_load_neither_pint_nor_dateutil():
    rules = "Teams with 3 points, 2 cups or 4 bags qualify. Ida is 9 years old. Ida won 5 in a row. Flat 3b is 2nd."
    script = f"import ima, sys; ima.ask({rules!r}, 'Who qualifies?'); print({{'pint', 'dateutil'}} & set(sys.modules))"
    assert python("-c", script).stdout == "set()\n"


def by_cell(rules, question, column, cells):
    rows = [{"id": f"P{at}", "role": "diver", column: cell} for at, cell in enumerate(cells)]
    return [one.answer for one in ima.ask(rules, [question.format(row["id"]) for row in rows], facts=rows, strict=True)]


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("injured", ["✔️", "✘", "", "N/A"], [False, True, True, True]),
        ("injured", ["✓", "x"], [False, True]),
        ("injured", ["1.0", "0.0"], [False, True]),
        ("injured", ["yes", "no", "slightly", "?"], [False, True, None, None]),
        ("injured", ["kyllä", "ei", ""], [None, None, True]),
        ("injured", ["2", "0", "#REF!"], [None, None, None]),
        ("status", ["badly injured", "injured?", "not injured"], [None, None, True]),
        ("status", ["inj.", "INJ", "injurd", "injured", "fit"], [None, None, None, False, True]),
        ("status", ["ｉｎｊｕｒｅｄ", "in\u200bjured", "injur\u0435d", "ｆｉｔ"], [False, False, None, True]),
        ("ｉｎｊｕｒｅｄ", ["ｙｅｓ", "ｎｏ"], [False, True]),
        ("notes", ["injured since May", "ok"], [None, True]),
        ("status", ["fit", "injured", "injured (knee)", "unknown"], [True, False, None, None]),
    ],
)
def test_a_column_that_forbids(column, cells, expected):
    assert by_cell("Divers may dive. No one who is injured may dive.", "May {} dive?", column, cells) == expected


def test_a_blank_is_not_a_thing_that_one_has():
    cells = ["K-204", "n/a", "None", "—", "No", "✘", "pending", "Expired", "TBC"]
    expected = [True, False, False, False, False, False, None, None, None]
    assert by_cell("Anyone who has a permit may dive.", "May {} dive?", "permit", cells) == expected


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("debt", ["$1 200", "(700)", "-$700", "$0.6k"], [True, False, False, True]),
        ("debt", ["600", "600?", "400-600", "lots"], [True, None, None, None]),
        ("debt", ["600-", "600−", "600–"], [None, None, None]),
        ("debt", ["1.200", "0,5"], [True, False]),
        ("debt", ["1.200", "0.5"], [False, False]),
        ("debt", ["1.200", "900"], [None, True]),
        ("debt", [1.125, 900], [False, True]),
        ("debt (cents)", ["900", "90000"], [False, True]),
        ("debt ($000)", ["2", "0.4"], [True, False]),
        ("debt_in_thousands", ["2", "0.4"], [True, False]),
    ],
)
def test_a_column_of_amounts(column, cells, expected):
    assert by_cell("Anyone whose debt is over $500 is barred.", "Is {} barred?", column, cells) == expected


@pytest.mark.parametrize(
    ("rule", "first", "second"),
    [
        ("its load is more than its limit", "load", "limit"),
        ("its load exceeds its capacity", "load", "capacity"),
        ("its weight is above its maximum weight", "weight", "maximum_weight"),
        ("its load is at least its capacity", "load", "capacity"),
        ("its return date is after its due date", "return_date", "due_date"),
    ],
)
def test_a_rule_compares_two_columns(rule, first, second):
    high, low = ("2026-03-09", "2026-03-02") if "date" in rule else ("2 t", "900 kg")
    rows = [{"Van": "V-1", first: high, second: low}, {"Van": "V-2", first: low, second: high}]
    assert answer(f"A van is stopped if {rule}.", "Which vans are stopped?", rows).matches == ["V-1"]


def test_two_missing_values_withhold_their_comparison():
    rows = [{"Van": "V-1", "load": 5, "limit": 2}, {"Van": "V-2", "load": "", "limit": "N/A"}]
    assert answer("A van is stopped if its load exceeds its limit.", "Is V-2 stopped?", rows).answer is None


def test_two_doubtful_cells_do_not_cancel():
    rows = [{"id": "Ida", "trained": "?", "injured": "?"}, {"id": "Jo", "trained": "yes", "injured": "no"}]
    rules = "Anyone who is trained and is not injured may dive."
    assert [answer(rules, question, rows).answer for question in ("May Ida dive?", "Who may dive?")] == [None, None]


ADULTS = "Customers who are at least 21 may hire a van."


@pytest.mark.parametrize("index", [None, "Customer"])
def test_what_pandas_writes(index, tmp_path):
    frame = pd.DataFrame({"Customer": ["Ida", "Jo"], "Age": [40, 19]})
    frame = frame.set_index(index) if index else frame
    frame.to_csv(tmp_path / "a.csv")
    frame.to_excel(tmp_path / "a.xlsx")
    for facts in (frame, tmp_path / "a.csv", tmp_path / "a.xlsx", pd.read_csv(tmp_path / "a.csv")):
        assert answer(ADULTS, "Who may hire a van?", facts).matches == ["Ida"]


def test_identifiers_that_pandas_made_floats():
    rows = [{"id": "7.0", "mentor": "", "away": "yes"}, {"id": "8.0", "mentor": "7.0", "away": "no"}]
    assert answer("Anyone whose mentor is away is excused.", "Is 8 excused?", rows).answer is True


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    day = datetime.datetime(2026, 3, 2)
    for row in (["Loans"], [], ["loan_id", "rate", "opened"], ["L1", 0.07, day], ["L2", 0.03, day], ["L3", "=B4", day]):
        book.active.append(row)
    book.active["B4"].number_format = book.active["B5"].number_format = "0%"
    book.save(path := tmp_path / "a.xlsx")
    rules = "A loan is dear if its rate is over 5% and it was opened before 3 March 2026."
    answers = ima.ask(rules, [f"Is L{at} dear?" for at in (1, 2, 3)], facts=path, strict=True)
    assert [one.answer for one in answers] == [True, False, None]
    book.create_sheet().append(["more"])
    book.save(path)
    with pytest.raises(ima.InputError, match="2 sheets"):
        ima.ask(rules, "Is L1 dear?", facts=path)
    path.write_text("id,rate\n")
    with pytest.raises(ima.InputError, match="cannot be read as a workbook"):
        ima.ask(rules, "Is L1 dear?", facts=path)
