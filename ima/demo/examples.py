"""Rule books to pick from."""

from typing import NamedTuple

from deduction.logic import Logic


class Example(NamedTuple):
    theory: str
    questions: str  # one a line
    logic: Logic = "closed"
    table: str = ""


EXAMPLES = {
    "A number and an exception": Example(
        "A member can borrow any book that their library owns if the member is at least 16 years old.\n"
        "No one who has an unpaid fine can borrow a book.\n"
        "Maria, Tom and Lena are members. Their library is Eastside.\nEastside owns Emma. Emma is a book.\n"
        "Maria is 34. Tom is 15. Lena is 52.\nLena has an unpaid fine.",
        "Who can borrow Emma?\nCan Tom borrow Emma?\nCan Lena borrow Emma?",
    ),
    "Facts from a table": Example(
        "An order ships free if its total is at least $50.\nNo order that is oversized ships free.",
        "Which orders ship free?\nDoes A-2 ship free?",
        table="order_id,total,oversized\nA-1,$72.50,no\nA-2,$49.99,no\nA-3,$180,yes",
    ),
    "A chain with a negation": Example(
        "Bob is young.\nAnne is young.\nAnne is rough.\nAll young people are smart.\n"
        "If someone is smart and not rough then they are kind.\nKind people are quiet.",
        "Bob is quiet.\nAnne is quiet.",
    ),
    "Animals and relations": Example(
        "The cat chases the mouse.\nThe mouse is green.\nIf something chases the mouse then it is big.\n"
        "If something is big then it sees the dog.\nIf the cat sees the dog then the dog is cold.",
        "The dog is cold.\nThe mouse is big.",
    ),
    "Reasoning by cases": Example(
        "Ann is a doctor or a nurse.\nAll doctors are trained.\nAll nurses are trained.\nBob is not trained.",
        "Ann is trained.\nBob is a nurse.\nAnn is a doctor.",
        "classical",
    ),
}
