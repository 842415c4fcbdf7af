"""Theories to pick from: a name, the facts and rules, and the questions, one a line."""

EXAMPLES = {
    "A chain with a negation": (
        "Bob is young.\nAnne is young.\nAnne is rough.\nAll young people are smart.\n"
        "If someone is smart and not rough then they are kind.\nKind people are quiet.",
        "Bob is quiet.\nAnne is quiet.",
    ),
    "Animals and relations": (
        "The cat chases the mouse.\nThe mouse is green.\nIf something chases the mouse then it is big.\n"
        "If something is big then it sees the dog.\nIf the cat sees the dog then the dog is cold.",
        "The dog is cold.\nThe mouse is big.",
    ),
    "Everyday English": (
        "Maria is a member.\nTom is a member.\nTom has an overdue book.\n"
        "Members who do not have an overdue book can borrow books.\nAnyone who can borrow books can reserve a room.",
        "Can Maria reserve a room?\nCan Tom reserve a room?",
    ),
}
