"""Tables of facts as people and spreadsheets write them."""

import json

import pandas as pd
import pytest

import ima
from ima.data import records
from rulebook.tables import rows as limits

RULES = (
    "Clerks whose wage is more than 1,500 are insured. Interns are not insured. "
    "Anyone who started before 10 March 2020 is senior. Anyone in the sales department can quote."
)
QUESTIONS = ["Who is insured?", "Who is senior?", "Who can quote?"]
HEADER = "name,role,wage,started,department,intern\n"
ROWS = "Una,clerk,6000,2019-05-21,sales,no\nVik,clerk,1200.5,2020-04-02,post,no\nZoë,clerk,7250,2020-02-04,sales,yes\n"
EUROPEAN = (
    "Una;Clerk;6.000;21.05.2019;Sales;0\nVik;Clerk;1.200,5;02.04.2020;Post;0\nZoë;Clerk;7.250;04.02.2020;Sales;1\n"
)
AMERICAN = (
    'Una,clerk,"6,000",5/21/2019,sales,\nVik,clerk,"1,200.50",4/2/2020,post,N/A\nZoë,clerk,7250,2/4/2020,sales,x\n'
)
AS_JSON = [dict(zip(HEADER.strip().split(","), row.split(","), strict=True)) for row in ROWS.splitlines()]


@pytest.fixture(scope="module")
def book():
    return ima.RuleBook(RULES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", HEADER + ROWS),
        ("a.csv", "\ufeff" + (HEADER.upper() + ROWS.replace("ë", "e\u0308")).replace("\n", ",,\r\n")),
        ("a.csv", f"Staff, by name\n\n{HEADER}{ROWS},,,,,\n"),
        ("a.csv", HEADER.replace(",", ";") + EUROPEAN),
        ("a.csv", HEADER + AMERICAN),
        ("a.tsv", (HEADER + ROWS).replace(",", "\t")),
        ("a.json", json.dumps({"staff": AS_JSON}, indent=1)),
        ("a.json", json.dumps({row["name"]: dict(list(row.items())[1:]) for row in AS_JSON})),
        ("a.jsonl", "\n".join(map(json.dumps, AS_JSON))),
        (
            "a.csv",
            "Subject,Predicate,Object\n"
            + "".join(f"{row['name']},{key},{row[key]}\n" for row in AS_JSON for key in list(row)[1:]),
        ),
    ],
)
def test_every_spelling_of_a_table_gives_the_same_answers(book, name, content, tmp_path):
    (path := tmp_path / name).write_bytes(content.encode())
    assert [one.matches for one in book.ask(QUESTIONS, path)] == [["Una"], ["Una", "Zoë"], ["Una", "Zoë"]]


def test_a_data_frame_with_gaps():
    frame = pd.DataFrame({"id": [1, 2, 3], "reports_to": [2, 3, None], "retired": [None, True, False]})
    rules = "If someone reports to a person who is not retired, they are supervised."
    assert ima.ask(rules, "Who is supervised?", facts=frame)[0].matches == ["2"]


def test_numbers_as_identifiers_are_exact():
    rows = [("007", "owns", "0042"), ("7", "owns", "42"), ("No", "owns", "3.10"), ("Will", "owns", "3.1")]
    book = ima.RuleBook("Anyone who owns something can sell it.", rows)
    answers = book.ask([f"Who can sell {thing}?" for _, _, thing in rows])
    assert [(one.matches, one.warnings) for one in answers] == [([owner], ()) for owner, _, _ in rows]


def test_an_entity_answers_to_its_id_its_name_and_its_kind():
    rows = [{"clerk_id": 11, "name": "Una Roy", "manager": 12}, {"clerk_id": 12, "name": "Vik Lee", "manager": None}]
    book = ima.RuleBook("A clerk's manager can sign. Anyone who is away is excused. Una Roy is away.", rows)
    asked = ["Who is the manager of 11?", "Who is Una Roy's manager?", "Who is the manager of clerk 11?"]
    assert [one.matches for one in book.ask([*asked, "Who is excused?"])] == [["12"]] * 3 + [["11"]]


def test_a_cell_that_could_go_either_way_gives_no_guess(book):
    rows = [("Una", "started", "02/04/2020"), ("Vik", "started", "02/04/2019"), ("Wyn", "started", "last spring")]
    una, vik, wyn = book.ask([f"Is {name} senior?" for name, _, _ in rows], rows)
    assert (una.answer, vik.answer, wyn.answer) == (None, True, None)
    assert "02/04/2020" in una.warnings[-1] + una.warnings[0] and "last spring" in " ".join(wyn.warnings)


def test_a_spreadsheets_count_of_days_is_no_year():
    book = ima.RuleBook("An order is recent if it was placed after 1 February 2024.")
    [answer] = book.ask("Is A-1 recent?", [{"order_id": "A-1", "placed_on": 45291}])
    assert answer.answer is None and "45291 cannot be compared" in " ".join(answer.warnings)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Una,likes,Vik\nVik,likes,Wyn\n", "start with a header"),
        ("name,wage\nUna,1\nUna,2000\n", "row 2: 'wage' is '2000', but '1' for the same 'Una'"),
        ("name,wage\nUna,2\nTotal,2\n", "the last row, 'Total'"),
        ("subject,relation,object,until\nUna,likes,Vik,May\n", "keep only subject, relation and object"),
        ("name,wage\n" + "".join(f"p{at},1\n" for at in range(40)), "over the limit of 9 rows"),
        ("name,a,b,c\n" + "".join(f"p{at},1,2,3\n" for at in range(4)), "over the limit of 9 facts"),
    ],
)
def test_a_table_that_would_mislead_is_refused(book, content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROWS", 9)
    monkeypatch.setattr(limits, "MAX_FACTS", 9)
    (path := tmp_path / "a.csv").write_text(content)
    with pytest.raises(ima.InputError, match=message):
        book.ask(QUESTIONS, path)


def test_a_passive_column_goes_one_way():
    book = ima.RuleBook("Anyone who signed something is bound.", [("D1", "signed_by", "Una")])
    [answer] = book.ask("Who is bound?")
    assert (answer.matches, answer.warnings, book.check().faults) == (["Una"], (), [])


def test_too_many_rows_are_refused_before_any_is_read():
    with pytest.raises(ima.InputError, match="limit of 2,000,000 facts"):
        ima.RuleBook("Cooks are busy.", [None] * 2_000_001)


@pytest.mark.parametrize("first", [{"wage": 2000}, {"intern": "no"}, {"status": "new"}, {"weight_kg": 70}])
def test_a_first_column_that_describes_its_rows_does_not_name_them(book, first):
    with pytest.raises(ima.InputError, match="no column is called `id` or `name`"):
        book.ask(QUESTIONS, [first | {"role": "clerk"}])
    assert book.ask(QUESTIONS[0], [{"clerk": "Una", "wage": 2000}])[0].matches == ["Una"]


def test_a_tables_cells_are_no_near_duplicates_of_the_rules():
    rows = [("A1", "is a", "auditor"), ("A2", "is a", "auditor"), ("A2", "is on leave", ""), ("C7", "is a", "claim")]
    rows += [(one, "flagged", "C7") for one in ("A1", "A2")]
    book = ima.RuleBook("A claim is audited if two auditors flagged it. Anyone who is on leave is away.", rows)
    assert book.check().faults == []
    assert [one.matches for one in book.ask(["What is audited?", "Who is an auditor?"])] == [["C7"], ["A1", "A2"]]


def test_a_first_column_that_groups_its_rows_does_not_name_them(book):
    rows = [{"team": "Post", "clerk": name, "wage": 2000} for name in ("Una", "Vik")]
    with pytest.raises(ima.InputError, match="the first, 'team', is a property"):
        book.ask(QUESTIONS, rows)


def test_columns_that_fit_the_rules_are_no_faults():
    rows = [{"id": name, "role": "clerk", "years_of_service": years} for name, years in (("a", 7), ("b", 2))]
    book = ima.RuleBook("Clerks with at least 5 years of service get a watch.", rows)
    [answer] = book.ask("Who gets a watch?")
    assert (answer.matches, answer.warnings, book.check().faults) == (["a"], (), [])


def test_one_rows_status_is_not_anothers():
    rows = [{"id": "Una", "status": "gold"}, {"id": "Vik", "status": "silver"}]
    assert ima.ask("Anyone who has gold status may board.", "Who may board?", facts=rows)[0].matches == ["Una"]


def test_an_amount_is_what_a_thing_is_over():
    rows = [{"claim_id": "C1", "amount": "$40"}, {"claim_id": "C2", "amount": "$900"}]
    book = ima.RuleBook("A claim that is over $500 is audited.", rows)
    assert book.ask("Which claims are audited?")[0].matches == ["C2"]
