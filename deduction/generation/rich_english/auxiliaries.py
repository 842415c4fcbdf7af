"""What opens a verb phrase: the copula, or the verb with its tense, modal and negation."""

from .forms import GLUE, Draft, Subject, Text, Word
from .lexicon import gerund, is_participle, past, third_person, words_of
from .meanings import Predicate


def _adverb(draft: Draft, subject: Subject, probability: float) -> str:
    more = ("all", "all") if draft.wide and subject.plural else ()
    return draft.word("adverb", *more) if draft.chance(probability) else ""


def signed(draft: Draft, auxiliary: str, negated: bool = True) -> str:
    if not negated:
        return auxiliary
    if auxiliary in ("can", "will"):
        return draft.word(f"{auxiliary} not")
    return f"{auxiliary}n't" if auxiliary != "may" and draft.chance(0.2) else f"{auxiliary} not"


def can_come_about(predicate: Predicate) -> bool:
    """Whether it can follow "gets". "Gets wet" is "is wet", but "gets water" is not "is water"."""
    first = predicate.pieces[0].text
    is_adjective = predicate.shape == "adjective" and first in words_of("adjective")
    return is_adjective or (predicate.shape != "noun" and is_participle(first))


def copula(draft: Draft, subject: Subject, predicate: Predicate, negated: bool, concluding: bool) -> Text:
    if draft.widely(0.1):
        return _wide_copula(draft, subject, predicate, negated, concluding)
    be = subject.agree("are")
    if draft.chance(0.05):
        if not draft.chance(0.5):
            return [signed(draft, subject.agree("have"), negated), "been"]
        be = subject.agree("were")
    elif subject.contracts and draft.chance(0.1):
        return [subject.agree("'re"), "not" if negated else ""]
    if negated and concluding and draft.chance(0.06):
        return [signed(draft, "will"), "be"]
    if negated:
        return [be, draft.word("never")] if draft.chance(0.1) else [signed(draft, be)]
    if concluding and draft.chance(0.16):
        # Before a participle, "must" is an obligation and counts.
        may_oblige = predicate.shape != "noun" and predicate.pieces[0].text.endswith(("en", "t", "d"))
        must = () if may_oblige else ("must be", "must also be")
        return [draft.word("will_be", *must).format(be=be, s="" if subject.plural else "s")]
    if predicate.shape == "adjective" and not draft.wide and draft.chance(0.03):
        return [subject.agree(draft.word("seem"))]
    return [be, _adverb(draft, subject, 0.1)]


def _wide_copula(draft: Draft, subject: Subject, predicate: Predicate, negated: bool, concluding: bool) -> Text:
    be, do, no = subject.agree("are"), subject.agree("do"), "not" if negated else ""
    options: list[Text] = [[signed(draft, subject.agree("have"), negated), "been"], [subject.agree("were"), no]]
    if not subject.plural and not isinstance(subject.referents[0], str):
        options.append(["'s", no])
    if can_come_about(predicate):
        change = draft.word("get")
        options += [[signed(draft, do), change] if negated else [subject.agree(change)]] * 3
        options.append([signed(draft, "will", negated), change])
    if concluding:
        options += [["shall", no, "be"], ["'ll" if subject.contracts else "will", no, "be"], [be, no, "going to be"]]
    if predicate.shape == "noun" or (concluding and predicate.shape == "adjective"):
        options += [[be, no, draft.word("counted_as")]] * 2
        counts = "qualify as" if subject.plural else "counts as"
        options.append([signed(draft, do), "count as"] if negated else [counts])
    return draft.pick(*options)


def verb_group(draft: Draft, subject: Subject, predicate: Predicate, negated: bool, concluding: bool) -> Text:
    """The verb and its auxiliaries, in any tense."""
    verb, adverb = Word(predicate.verb, "verb"), _adverb(draft, subject, 0.07)
    if predicate.modal == "can" and predicate.verb != "be" and draft.widely(0.08):
        able = Word("unable" if negated and draft.chance(0.6) else "able", "verb")
        return [subject.agree("are"), "not" if negated and able.text == "able" else "", able, "to", verb]
    if predicate.modal:
        denial = signed(draft, predicate.modal, negated).removeprefix(predicate.modal)
        denial = denial.strip() if " " in denial else denial and GLUE + denial
        return [Word(predicate.modal, "verb"), denial, adverb, "be" if predicate.verb == "be" else verb]
    if draft.widely(0.1 if predicate.verb == "have" or "variable" in subject.referents else 0.2):
        return _wide_verb(draft, subject, verb, negated, concluding)
    if predicate.verb != "have" and draft.chance(0.1):
        auxiliary, verb.text = subject.agree("are"), gerund(verb.text)
    elif draft.chance(0.06 if concluding else 0.1) and not (draft.wide and verb.text == "get"):
        auxiliary, verb.text = ("will", verb.text) if concluding else (subject.agree("have"), past(verb.text, True))
    elif not concluding and draft.chance(0.07):
        auxiliary, verb.text = ("did", verb.text) if negated else ("", past(verb.text))
    elif negated and not draft.chance(0.08):
        auxiliary = subject.agree("do")
    else:
        verb.text = verb.text if subject.plural else third_person(verb.text)
        return ["never" if negated else adverb, verb]
    return [signed(draft, auxiliary, negated), adverb, verb]


def _wide_verb(draft: Draft, subject: Subject, verb: Word, negated: bool, concluding: bool) -> Text:
    """Facts and conditions are often in the past or the perfect, and rules conclude in the present or the future."""
    have, no = subject.agree("have"), "not" if negated else ""
    if concluding and "variable" in subject.referents and draft.chance(0.5):
        return [draft.pick("shall", "will", "will", "'ll" if subject.contracts else "will"), no, verb]
    if verb.text == "have" and draft.chance(0.4):
        return [Word(have, "verb"), no, "got"]
    if draft.chance(0.4):
        return [signed(draft, "did"), verb] if negated else ["", Word(past(verb.text), "verb")]
    verb.text = "gotten" if verb.text == "get" else past(verb.text, participle=True)  # "has got" is "has"
    if subject.contracts and subject.plural and draft.chance(0.2):
        return ["'ve", no, verb]
    adverb = draft.pick("yet", "ever") if negated else draft.pick("already", "also", "just", "ever")
    return [signed(draft, have, negated), adverb if draft.chance(0.08) else "", verb]
