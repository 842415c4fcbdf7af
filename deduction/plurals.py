"""Plurals that the parser has taken for names, as it does where the verb shows no number: "Members can vote"."""

from deduction.theory import IS, Theory, atoms
from deduction.verbs import looks_third_person, plain_form

_ENDINGS = {
    **{"children": "child", "men": "man", "mice": "mouse", "geese": "goose", "oxen": "ox", "feet": "foot"},
    **{"teeth": "tooth", "ves": "f", "ives": "ife", "es": "", "s": "", "i": "us"},
}


def _singulars(word: str) -> set[str]:
    found = {word.removesuffix(end) + other for end, other in _ENDINGS.items() if word.endswith(end)}
    return found | {plain_form(word)} if looks_third_person(word) else found


def misread_plural(theory: Theory) -> tuple[int, str] | None:
    """The index of a rule, and a word in one of its subjects that elsewhere names a kind of thing."""
    doubtful = [
        (index, atom)
        for index, rule in enumerate(theory)
        for atom, _ in (*rule.conditions, rule.conclusion)
        # "The members need badges" is cut before "badges".
        if atom.verb.startswith("can ") or (atom.verb != IS and not atom.object)
    ]
    if not doubtful:
        return None
    said = set(atoms(theory))
    kinds = {word for atom in said if atom.verb == IS for word in atom.object.split()}
    kinds |= {term.split()[-1] for atom in said for term in atom[::2] if term.startswith(("the ", "a ", "an "))}
    singular = {atom.subject for atom in said if atom.verb == IS}
    for index, atom in doubtful:
        words = atom.subject.lower().split()
        has_modal = atom.verb.startswith("can ")
        for word in () if atom.subject in singular else words if has_modal else words[:-1]:
            is_bare = has_modal and word == words[-1] and words[0] != "the"  # "Staff can enter"
            if not kinds.isdisjoint(_singulars(word)) or (is_bare and word in kinds):
                return index, word
    return None
