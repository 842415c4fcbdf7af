"""What opens a verb phrase: the copula, or the verb with its tense, modal and negation."""

from deduction.generation.rich_english.forms import GLUE, Draft, Speaker, Text, Word
from deduction.generation.rich_english.lexicon import SMALL, gerund, is_participle, past, third_person, words_of
from deduction.generation.rich_english.meanings import Predicate


def _adverb(draft: Draft, speaker: Speaker) -> str:
    return draft.pick(*draft.edition.adverbs, wide=["all"] * 2 * speaker.plural)


def negation(draft: Draft, auxiliary: str) -> str:
    if auxiliary == "can":
        return draft.pick("cannot", "cannot", "cannot", "can't", "can not", "can never")
    if auxiliary == "will":
        return draft.pick("will not", "won't", "will never")
    return f"{auxiliary}n't" if auxiliary != "may" and draft.chance(0.2) else f"{auxiliary} not"


def copula(draft: Draft, predicate: Predicate, negated: bool, speaker: Speaker, concluding: bool) -> Text:
    if draft.widely(0.1):
        return _wide_copula(draft, predicate, negated, speaker, concluding)
    be, ending = ("are", "") if speaker.plural else ("is", "s")
    if draft.chance(0.05):
        if draft.chance(0.5):
            be = "were" if speaker.plural else "was"
        else:
            have = "have" if speaker.plural else "has"
            return [negation(draft, have) if negated else have, "been"]
    elif speaker.contracts and draft.chance(0.1):
        return ["'re" if speaker.plural else "'s", "not" if negated else ""]
    if negated:
        if concluding and draft.chance(0.06):
            return [negation(draft, "will"), "be"]
        if draft.chance(0.1):
            return [be, draft.pick("never", "never", "no longer", "not yet", "also not", "still not", "not currently")]
        return [negation(draft, be)]
    if concluding and draft.chance(0.16):
        options = ["will be", "will be", "will also be", f"{be} considered", f"{be} considered to be"]
        options += [f"become{ending}", f"tend{ending} to be", f"count{ending} as", f"{be} classed as"]
        if predicate.shape == "noun" or not predicate.pieces[0][0].endswith(("ed", "en", "t", "d")):
            options += ["must be", "must also be"]  # before a participle, "must" is an obligation and counts
        return [draft.pick(*options)]
    if predicate.shape == "adjective" and not draft.wide and draft.chance(0.03):
        return [draft.pick("seem", "look", "feel", "remain", "get") + ending]
    return [be, _adverb(draft, speaker) if draft.chance(0.1) else ""]


def verb_group(
    draft: Draft, predicate: Predicate, negated: bool, speaker: Speaker, concluding: bool
) -> tuple[Text, list[Word]]:
    """The verb and its auxiliaries, in any tense."""
    verb = Word(predicate.verb, "verb")
    adverb = _adverb(draft, speaker) if draft.chance(0.07) else ""
    if predicate.modal == "can" and predicate.verb != "be" and draft.widely(0.08):
        able = Word("unable" if negated and draft.chance(0.6) else "able", "verb")
        no = "not" if negated and able.text == "able" else ""
        return ["are" if speaker.plural else "is", no, able, "to", verb], [able, verb]
    if predicate.modal:
        modal = Word(predicate.modal, "verb")
        words = [modal] if predicate.verb == "be" else [modal, verb]
        denial = negation(draft, predicate.modal) if negated else predicate.modal
        suffix = denial.removeprefix(predicate.modal)
        return [modal, suffix.strip() if " " in suffix else suffix and GLUE + suffix, adverb, verb], words
    do, have, be = ("do", "have", "are") if speaker.plural else ("does", "has", "is")
    if draft.widely(0.1 if predicate.verb == "have" or "variable" in speaker.subjects else 0.2):
        return _wide_verb(draft, verb, negated, speaker, concluding), [verb]
    auxiliary = ""
    if predicate.verb != "have" and draft.chance(0.1):
        auxiliary, verb.text = be, gerund(verb.text)
    elif draft.chance(0.06 if concluding else 0.1) and not (draft.wide and verb.text == "get"):
        auxiliary, verb.text = ("will", verb.text) if concluding else (have, past(verb.text, participle=True))
    elif not concluding and draft.chance(0.07):
        auxiliary, verb.text = ("did", verb.text) if negated else ("", past(verb.text))
    elif negated and not draft.chance(0.08):
        auxiliary = do
    else:
        verb.text = verb.text if speaker.plural else third_person(verb.text)
        return ["never" if negated else adverb, verb], [verb]
    return [negation(draft, auxiliary) if negated else auxiliary, adverb, verb], [verb]


def can_come_about(predicate: Predicate) -> bool:
    """Whether it can follow "gets". "Gets wet" is "is wet", but "gets water" is not "is water"."""
    first = predicate.pieces[0][0]
    is_adjective = predicate.shape == "adjective" and first in words_of("adjective")
    return is_adjective or (predicate.shape != "noun" and is_participle(first))


def _wide_copula(draft: Draft, predicate: Predicate, negated: bool, speaker: Speaker, concluding: bool) -> Text:
    be, do, have = ("are", "do", "have") if speaker.plural else ("is", "does", "has")
    ending, no = "" if speaker.plural else "s", "not" if negated else ""
    options: list[Text] = [
        [negation(draft, have) if negated else have, "been"],
        ["were" if speaker.plural else "was", no],
    ]
    if not speaker.plural and speaker.subjects and not isinstance(speaker.subjects[0], str):
        options.append(["'s", no])
    if can_come_about(predicate):
        change = draft.pick("get", "get", "get", "become", "become", "feel", "remain", "look", "seem")
        options += [[negation(draft, do), change] if negated else [change + ending]] * 3
        options.append([negation(draft, "will") if negated else "will", change])
    if concluding:
        options += [["shall", no, "be"], ["'ll" if speaker.contracts else "will", no, "be"], [be, no, "going to be"]]
    if predicate.shape == "noun" or (concluding and predicate.shape == "adjective"):
        options += [[be, no, draft.pick(*SMALL["counted_as"])]] * 2
        options.append(
            [negation(draft, do), "count as"] if negated else ["qualify as" if speaker.plural else "counts as"]
        )
    return draft.pick(*options)


def _wide_verb(draft: Draft, verb: Word, negated: bool, speaker: Speaker, concluding: bool) -> Text:
    """Facts and conditions are often in the past or the perfect, and rules conclude in the present or the future."""
    have, no = "have" if speaker.plural else "has", "not" if negated else ""
    if concluding and "variable" in speaker.subjects and draft.chance(0.5):
        return [draft.pick("shall", "will", "will", "'ll" if speaker.contracts else "will"), no, verb]
    if verb.text == "have" and draft.chance(0.4):
        verb.text = have
        return [verb, no, "got"]
    if draft.chance(0.4):
        verb.text = verb.text if negated else past(verb.text)
        return [negation(draft, "did") if negated else "", verb]
    verb.text = "gotten" if verb.text == "get" else past(verb.text, participle=True)  # "has got" is "has"
    if speaker.contracts and speaker.plural and draft.chance(0.2):
        return ["'ve", no, verb]
    adverb = draft.pick("yet", "ever") if negated else draft.pick("already", "also", "just", "ever")
    return [negation(draft, have) if negated else have, adverb if draft.chance(0.08) else "", verb]
