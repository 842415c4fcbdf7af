"""Documents as people write them: the sentences that they become, and the doubts that they raise."""

import random

import pytest

from deduction.errors import InputError
from deduction.layout import plain_question, read_document
from deduction.layout.meaning import Doubts
from deduction.sentences import split_sentences

MAIL = """From: Dana Whitlock <dana@example.org>
Subject: RE: depot access

Hi all,

Please note the following:

> Contractors can enter the depot unless they
> are suspended.

Kind regards,
Facilities Team
"""
CONTRACT = """VAULT POLICY

1\tScope
1.1\tA clerk may open the vault if:
(a)\tthe clerk is vetted; and
(b)\teither:
(i)\tthe clerk holds a key; or
(ii)\tthe clerk is escorted.
1.2\tInes is a clerk.
"""
READ = {
    "mail": (MAIL, "Contractors can enter the depot unless they are suspended."),
    "contract": (
        CONTRACT,
        "A clerk may open the vault if it is vetted and it holds a key. "
        "A clerk may open the vault if it is vetted and it is escorted. Ines is a clerk.",
    ),
    "pdf": (
        "Crew can sail unless they are sea-\nsick. Oda is seasick. Staff can board the\n\nPage 1 of 2\n\x0cferry. Dr.\n"
        "Shah weighs over\n70.5 kg.",
        "Crew can sail unless they are seasick. Oda is seasick. Staff can board the ferry. "
        "Dr. Shah weighs over 70.5 kg.",
    ),
    "names at a break": (
        "Oda is calm. Anyone who trusts\nOda is safe. Pia parks on Alder\nRoad, near the gate. Rui likes\nPia.",
        "Oda is calm. Anyone who trusts Oda is safe. Pia parks on Alder Road, near the gate. Rui likes Pia.",
    ),
    "no full stops": (
        "Harbour rules\n=====\nOda is calm\nGulls fly\nThe lamp is on\npia@example.org is a pilot\nthe tug is red\n"
        "Pilots can sail\nunless they are tired",
        "Oda is calm. Gulls fly. The lamp is on. pia@example.org is a pilot. the tug is red. "
        "Pilots can sail unless they are tired.",
    ),
    "a last word that may end a line": (
        "Oda rows or sails, but not both\nIf Oda rows then she is fit\n\nPia rows or sails, or both\n\nRui is calm",
        "Oda rows or sails, but not both. If Oda rows then she is fit. Pia rows or sails, or both. Rui is calm.",
    ),
    "an item that ends in a joint": (
        "Pilots can:\n- sail,\n- moor tugs, and\n\nOda is a pilot.",
        "Pilots can sail. Pilots can moor tugs. Oda is a pilot.",
    ),
    "a wrapped number": (
        "Crate 10, crate 11, crate 12 and crate\n13 are full. Rui is calm.",
        "Crate 10, crate 11, crate 12 and crate 13 are full. Rui is calm.",
    ),
    "a short item with no marker": (
        "A diver is ready if all of these hold\n\n  They swim\n  They have a card\n  They are fit.\n\nPia is fit.",
        "A diver is ready if they swim and they have a card and they are fit. Pia is fit.",
    ),
    "indented": ("\n    Oda is calm.\n    Pia is tall.\n    ", "Oda is calm. Pia is tall."),
    "markers": (
        "§ 4 Oda is calm.\nIV. Pia is calm.\n1.2(a) Rui is calm.\n① Sol is calm.\n-Tam is calm.\n- [x] Una is calm.\n"
        "Note: Vic is calm.\n1. Wen is calm. 2. J. Smith is calm.",
        " ".join(f"{name} is calm." for name in ("Oda", "Pia", "Rui", "Sol", "Tam", "Una", "Vic", "Wen", "J Smith")),
    ),
    "initials": (
        "Bo K. Lee is calm. If Oda likes Bo K. Lee, then Al J. R. Roy is calm. Oda has Plan B. Pia sings.",
        "Bo K Lee is calm. If Oda likes Bo K Lee, then Al J R Roy is calm. Oda has Plan B. Pia sings.",
    ),
    "markup": (
        "**All** *calm* people are `safe`. Oda reads [the log](http://example.org/a.b). <!-- Pia is\ncalm. --> "
        "Rui is <b>calm</b>&nbsp;today. # a remark\nSol is calm. // Tam is calm.",
        "All calm people are safe. Oda reads the log. Rui is calm today. Sol is calm.",
    ),
    "characters": (
        "Oda is quali\ufb01ed¹. Rene\u0301 doesn´t sail. Pia isnt “ca\u200blm”. The deck is 10² m².",
        "Oda is qualified. René doesn't sail. Pia isn't calm. The deck is 10² m².",
    ),
    "semicolons": (
        "Oda is calm; and Pia is tall; gulls fly. Pilots can sail; unless they are tired.",
        "Oda is calm. Pia is tall. Gulls fly. Pilots can sail unless they are tired.",
    ),
    "colours": ("\x1b[32mOda is calm.\x1b[0m", "Oda is calm."),
    "street": ("Oda lives on Quay St. Pia visits St. Ives.", "Oda lives on Quay St.\nPia visits St. Ives."),
    "stem": (
        "A tenant gets a rebate if they:\n(a) live here; and\n(b) are not in arrears.",
        "A tenant gets a rebate if they live here and are not in arrears.",
    ),
    "nouns": (
        "A dish is risky if it contains any of the following:\n• nuts\n• raw eggs",
        "A dish is risky if it contains nuts. A dish is risky if it contains raw eggs.",
    ),
    "conditions first": (
        "If any of these apply, a crate is fragile:\n1. It holds glass.\n2. It holds eggs.\nCrate Z holds glass.",
        "A crate is fragile if it holds glass. A crate is fragile if it holds eggs. Crate Z holds glass.",
    ),
    "conclusion last": (
        "If:\n(a) someone is fit; and\n(b) they are calm,\nthen they can dive.",
        "If someone is fit and they are calm then they can dive.",
    ),
    "within a line": (
        "A diver is ready if (a) they are fit, or (b) they are led. A diver is out if any of the following apply: "
        "they are ill; they are late.",
        "A diver is ready if they are fit. A diver is ready if they are led. A diver is out if they are ill. "
        "A diver is out if they are late.",
    ),
    "two of three": (
        "Someone passes if at least two of the following are true:\nthey swim\nthey row\nthey sail",
        "Someone passes if they swim and they row. Someone passes if they swim and they sail. "
        "Someone passes if they row and they sail.",
    ),
    "wrapped items and a joint alone": (
        "A boat is safe if:\n - the boat has a sound\n   hull\n AND\n - has a radio",
        "A boat is safe if it has a sound hull and it has a radio.",
    ),
    "items as peers": (
        "- A user is out if one of the following is true:\n- they are idle\n- they are barred\n- Oda is a user.",
        "A user is out if they are idle. A user is out if they are barred. Oda is a user.",
    ),
    "relative clause": (
        "All crew who:\n(a) are fit; and\n(b) have a card\ncan dive.",
        "All crew who are fit and have a card can dive.",
    ),
    "lost line breaks": (
        "A diver is out if any of these apply: - they are ill - they are late",
        "A diver is out if they are ill. A diver is out if they are late.",
    ),
    "keywords in capitals": (
        "IF Oda is fit\nAND Pia is fit\nTHEN Rui is glad",
        "IF Oda is fit AND Pia is fit THEN Rui is glad.",
    ),
    "conclusions": (
        "Pilots can:\n- Sail\n- moor tugs\n\nIf Oda is calm then:\n- Pia is glad\n- Rui is glad",
        "Pilots can sail. Pilots can moor tugs. If Oda is calm then Pia is glad. If Oda is calm then Rui is glad.",
    ),
}


@pytest.mark.parametrize(("text", "expected"), READ.values(), ids=READ)
def test_it_is_read_with_no_doubt(text, expected):
    document = read_document(text)
    assert (document.text, Doubts(document).about("Zed is odd.")) == (expected, [])


BARRED = "\nPilots can sail unless they are grounded."


@pytest.mark.parametrize(
    ("text", "reason", "grave"),
    [
        ("| Name | Role |\n|---|---|\n| Pia | pilot |", "table", True),
        ("Name\tRole\nPia\tpilot", "table", True),
        ("```\nAll guests can sail.\n```", "block of code", True),
        ("<!-- All guests can sail.", "never closed", True),
        ("A guest can sail if:\n- they are fit\n- they are led", 'neither "all" nor "any"', True),
        ("A guest can sail if all of the following apply:", "no list", True),
        ("The following apply to pilots:\n- The tug is free.", "stood alone", True),
        ("To dive, you must do all of these and pay:\n- swim\n- row", '"and pay" bears on the list', True),
        ("Pia can sail only if:\n- she is fit; or\n- she is led", '"only if"', True),
        ("- Pia\n- Rui", "no sentence", True),
        ("- [ ] Pia is fit.", "not ticked", True),
        ("Is Pia a pilot?", "question among the facts", True),
        ("Is Pia a pilot.", "question among the facts", True),
        ("Unless she is tired.", "end of the one before", True),
        ("## All guests can sail", "reads like a fact or rule", False),
        ("## Repealed rules\nGuests can sail.", "may limit", False),
        ("## During a storm\nGuests can sail.", "may limit", False),
        ("❌ Pia is fit.", "crossed", True),
        ("~~Guests can sail.~~", "struck through", False),
        ("Gulls Fly\nPia can fly like gulls.", "taken for a title", False),
        ("Pia is sea-\nworthy.", "no hyphen", False),
        ("Pia is gr\u043eunded.", "foreign letter", False),
        ("Rule 4 does not apply to Pia.", "another rule", False),
        ("Pia was a pilot." + BARRED, "another time", False),
        ("Pia used to be a pilot." + BARRED, "another time", False),
        ("Pia rowed.\nAnyone who rows is fit.", "another time", False),
        ("Pia quit the crew.\nAnyone who quits is sad.", "another time", False),
        ("Pia has been a pilot." + BARRED, "another time", False),
        ("Pia'll be a pilot." + BARRED, "another time", False),
        ("Pia is gronded." + BARRED, '"grounded" of line 3', False),
        ("Pia is gorunded." + BARRED, '"grounded" of line 3', False),
        ("Pia is grounded until June." + BARRED, '"grounded" of line 3', False),
        ("Pia is late until noon.\nPilots who are not late sail.", '"late sail" of line 3', False),
        ("Anyone who drinks is grounded for a week." + BARRED, '"grounded" of line 3', False),
        ("Pia is partly grounded." + BARRED, '"grounded" of line 3', False),
        ("Pia is late.\nPilots who are not late for duty can sail.", '"late for duty" of line 3', False),
    ],
)
def test_a_doubt_names_its_line(text, reason, grave):
    document = read_document(f"Oda is calm.\n{text}")
    first = Doubts(document).about("Zed is odd.")[0]
    assert first.startswith('line 2, "') and reason in first
    assert any(doubt.grave for doubt in document.doubts) is grave


def test_an_exception_that_is_met_or_far_off_raises_no_doubt():
    text = "Pia is grounded. Rui is tall. Sol was born in Riga. Grounded pilots are sad. No tall pilot sails." + BARRED
    assert Doubts(read_document(text)).about("Pia can sail.") == []


def test_a_past_that_meets_no_rule_in_the_present_raises_no_doubt():
    text = "Oda rowed. Pia rows. The tall one was named Rui. Anyone who likes Rui is glad."
    assert Doubts(read_document(text)).about("Oda is glad.") == []


def test_a_list_with_too_many_ways_is_left_out():
    items = "".join(f"- they own boat {number}\n" for number in range(40))
    document = read_document(f"Someone is rich if at least 9 of the following apply:\n{items}")
    assert not document.sentences and "over 200 ways" in document.doubts[0].reason


def test_a_sentence_keeps_its_own_text_and_line():
    rule, fact = read_document(CONTRACT.replace("\n", "\r\n")).sentences
    assert (rule.line, fact.line, len(rule.statements)) == (4, 9, 2)
    assert rule.text.splitlines() == ["A clerk may open the vault if:", *CONTRACT.splitlines()[4:8]]


@pytest.mark.parametrize("question", ["1. Oda isnt\ncalm", "“Oda isn’t **calm**.”", "- Oda isn't ca\u00adlm"])
def test_a_question_is_laid_out_too(question):
    assert plain_question(question) == "Oda isn't calm."


def test_any_text_gives_statements_that_the_splitter_agrees_with():
    rng, texts = random.Random(0), [text for text, _ in READ.values()]
    marks = ["\n", "\n\n", "\n- ", "\n(a) ", " if ", " or ", "none of these", "Dr. ", "```", *":;.,?()#*[|\t\u200b"]
    for _ in range(400):
        text = rng.choice(texts)
        for cut in (rng.randrange(len(text)) for _ in range(4)):
            text = text[:cut] + rng.choice(marks) + text[cut + rng.choice([0, 5]) :]
        document = read_document(text)
        assert split_sentences(document.text) == [statement for _, statement in document.statements], text
        assert all(sentence.text in text for sentence in document.sentences)


def test_an_endless_word_is_refused_with_its_line():
    with pytest.raises(InputError, match="600,000 characters on line 2"):
        read_document("Oda is calm.\n" + "a" * 600_000)


@pytest.mark.parametrize("label", ["Rules:", "Rules:."])
def test_a_label_on_its_own_line_takes_nothing_from_the_line_above(label):
    assert "Una is tall." in read_document(f"Vik is big. R3: Una is tall\n{label}\nTall people are kind.").text
