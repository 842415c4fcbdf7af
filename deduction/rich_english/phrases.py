"""Names and verb phrases. Writing a verb phrase records its claims in the draft."""

from collections.abc import Sequence
from typing import NamedTuple

from deduction.rich_english.forms import GLUE, Claim, Draft, Subject, Text, Word
from deduction.rich_english.lexicon import article, gerund, past, plural, third_person
from deduction.rich_english.meanings import SOMEONE, Entity, Group, Piece, Predicate, Statement
from deduction.rich_english.word_lists import listed

_ADVERBS = ["also", "always"] * 6 + listed("""
    usually often generally normally typically certainly definitely surely clearly obviously naturally really actually
    currently still already now automatically necessarily therefore then indeed just
""")
_INTENSIFIERS = ("very", "very", "quite", "rather", "really", "so", "pretty", "a bit", "somewhat", "extremely")


class Speaker(NamedTuple):
    """How a verb phrase refers to, and agrees with, what it is about."""

    subjects: Sequence[Subject]
    plural: bool = False
    contracts: bool = False  # a pronoun, after which "is" may shrink to "'s"
    variable: str = "them"  # the variable as an object, as "them" or "the visitor"


def write_pieces(pieces: Sequence[Piece]) -> tuple[Text, list[Word]]:
    text: Text = [Word(word, part) if part else word for word, part in pieces]
    return text, [item for item in text if isinstance(item, Word)]


def write_name(entity: Entity) -> tuple[Text, Speaker]:
    text, words = write_pieces(entity.pieces)
    return text, Speaker([words], entity.plural)


def noun_pieces(predicate: Predicate, many: bool) -> list[Piece]:
    """A noun predicate without its article, and without the object of its "of"."""
    pieces = list(predicate.pieces)
    head = -2 if predicate.target else -1
    if many:
        pieces[head] = (plural(pieces[head][0]), "word")
    return pieces


def complement(draft: Draft, predicate: Predicate, speaker: Speaker, bare: bool = False) -> tuple[Text, list[Word]]:
    """Everything after the verb. `bare` leaves out the first article, to follow "no"."""
    pieces = list(predicate.pieces)
    if predicate.shape == "noun":
        many = speaker.plural and draft.rng.random() < 0.6
        pieces = noun_pieces(predicate, many)
        if not many:
            pieces.insert(
                0, (draft.pick("a kind of", "a type of") if draft.chance(0.02) else article(pieces[0][0]), "")
            )
    elif predicate.shape == "adjective" and draft.chance(0.06):
        pieces.insert(0, (draft.pick(*_INTENSIFIERS), ""))
    if predicate.target == SOMEONE:
        determiner, _, word = speaker.variable.rpartition(" ")
        pieces += [(determiner, ""), (word, "variable")]
    elif predicate.target:
        pieces += predicate.target.pieces
    return write_pieces(pieces[1:] if bare and not pieces[0][1] else pieces)


def _not(draft: Draft, auxiliary: str) -> str:
    if auxiliary == "can":
        return draft.pick("cannot", "cannot", "cannot", "can't", "can not", "can never")
    if auxiliary == "will":
        return draft.pick("will not", "won't", "will never")
    return f"{auxiliary}n't" if auxiliary != "may" and draft.chance(0.2) else f"{auxiliary} not"


def _copula(draft: Draft, predicate: Predicate, negated: bool, speaker: Speaker, concluding: bool) -> Text:
    be, ending = ("are", "") if speaker.plural else ("is", "s")
    if draft.chance(0.05):
        if draft.chance(0.5):
            be = "were" if speaker.plural else "was"
        else:
            have = "have" if speaker.plural else "has"
            return [_not(draft, have) if negated else have, "been"]
    elif speaker.contracts and draft.chance(0.1):
        return ["'re" if speaker.plural else "'s", "not" if negated else ""]
    if negated:
        if concluding and draft.chance(0.06):
            return [_not(draft, "will"), "be"]
        if draft.chance(0.1):
            return [be, draft.pick("never", "never", "no longer", "not yet", "also not", "still not", "not currently")]
        return [_not(draft, be)]
    if concluding and draft.chance(0.16):
        options = ["will be", "will be", "will also be", f"{be} considered", f"{be} considered to be"]
        options += [f"become{ending}", f"tend{ending} to be", f"count{ending} as", f"{be} classed as"]
        if predicate.shape == "noun" or not predicate.pieces[0][0].endswith(("ed", "en", "t", "d")):
            options += ["must be", "must also be"]  # before a participle, "must" is an obligation and counts
        return [draft.pick(*options)]
    if predicate.shape == "adjective" and draft.chance(0.03):
        return [draft.pick("seem", "look", "feel", "remain", "get") + ending]
    return [be, draft.pick(*_ADVERBS) if draft.chance(0.1) else ""]


def _verb(
    draft: Draft, predicate: Predicate, negated: bool, speaker: Speaker, concluding: bool
) -> tuple[Text, list[Word]]:
    """The verb and its auxiliaries, in any tense."""
    verb = Word(predicate.verb, "verb")
    adverb = draft.pick(*_ADVERBS) if draft.chance(0.07) else ""
    if predicate.modal:
        modal = Word(predicate.modal, "verb")
        words = [modal] if predicate.verb == "be" else [modal, verb]
        negation = _not(draft, predicate.modal) if negated else predicate.modal
        suffix = negation.removeprefix(predicate.modal)
        return [modal, suffix.strip() if " " in suffix else suffix and GLUE + suffix, adverb, verb], words
    do, have, be = ("do", "have", "are") if speaker.plural else ("does", "has", "is")
    auxiliary = ""
    if predicate.verb != "have" and draft.chance(0.1):
        auxiliary, verb.text = be, gerund(verb.text)
    elif draft.chance(0.06 if concluding else 0.1):
        auxiliary, verb.text = ("will", verb.text) if concluding else (have, past(verb.text, participle=True))
    elif not concluding and draft.chance(0.07):
        auxiliary, verb.text = ("did", verb.text) if negated else ("", past(verb.text))
    elif negated and not draft.chance(0.08):
        auxiliary = do
    else:
        verb.text = verb.text if speaker.plural else third_person(verb.text)
        return ["never" if negated else adverb, verb], [verb]
    return [_not(draft, auxiliary) if negated else auxiliary, adverb, verb], [verb]


def _joints(draft: Draft, groups: Sequence[Group], flipped: bool) -> list[str]:
    """What stands before each statement but the first."""
    both, either = ("or", "and") if flipped else ("and", "or")
    joints = [either if place else both for group in groups for place in range(len(group))][1:]
    if len(joints) > 1 and len(set(joints)) == 1 and draft.chance(0.65):
        return [","] * (len(joints) - 1) + [draft.pick(joints[-1], f", {joints[-1]}")]
    return joints


def _shares_verb(first: Predicate, second: Predicate) -> bool:
    same = (first.modal, first.verb) == (second.modal, second.verb)
    return same and first.target is not None and second.target is not None and not second.pieces


def verb_phrases(draft: Draft, groups: Sequence[Group], role: str, speaker: Speaker, flipped: bool = False) -> Text:
    """Statements about one subject, as "is big, has a tail and can swim or fly". `flipped` is for after "unless"."""
    statements = [statement for group in groups for statement in group]
    roles = ["alternative" if place else role for group in groups for place in range(len(group))]
    joints = ["", *_joints(draft, groups, flipped)]
    conjoined = len(groups) == len(statements) and not flipped
    denies_both = len(statements) == 2 and conjoined and all(statement.negated for statement in statements)
    if denies_both and (text := _neither(draft, statements, role, speaker)):
        return text
    text = []
    lead: list[Word] = []
    before: Statement | None = None
    for statement, joint, own_role in zip(statements, joints, roles, strict=True):
        predicate, negated, bare = statement.predicate, statement.negated != flipped, False
        follows_positive = before is not None and before.negated == flipped and draft.rng.random() < 0.85
        shared = before.predicate if before and follows_positive and not negated else None
        opening: Text = []
        if not predicate.verb:
            lead = []
            if before and not before.predicate.verb and (follows_positive or negated or draft.plain):
                opening = ["not" if negated else "also" if draft.chance(0.04) else ""]
            else:
                agreeing = speaker._replace(contracts=speaker.contracts and not before)
                opening = _copula(draft, predicate, negated, agreeing, role == "conclusion")
                opens_pair = len(statements) == 2 and not before and not negated
                if opens_pair and not statements[1].predicate.verb and not statements[1].negated:
                    opening.append({"and": "both", "or": "either"}[joints[1]] if draft.chance(0.15) else "")
        elif shared and _shares_verb(shared, predicate) and not draft.plain:
            pass  # "has fur and a tail" keeps the last verb
        elif shared and predicate.modal and shared.modal == predicate.modal:
            verb = Word(predicate.verb, "verb")
            opening, lead = [verb], [lead[0]] if predicate.verb == "be" else [lead[0], verb]
        else:
            bare = negated and _takes_no(predicate) and draft.chance(0.45 if predicate.verb == "have" else 0.08)
            opening, lead = _verb(draft, predicate, negated and not bare, speaker, role == "conclusion")
            opening.append("no" if bare else "")
        rest, words = complement(draft, predicate, speaker, bare)
        if joint == "and" and conjoined and draft.chance(0.3 if before and before.negated != negated else 0.04):
            joint = draft.pick("but", "but", ", but", ", and", "yet")
        text += [joint, *opening, *rest]
        draft.claims += [Claim(own_role, statement.negated, subject, lead + words) for subject in speaker.subjects]
        before = statement
    return text


def _takes_no(predicate: Predicate) -> bool:
    target = predicate.target
    return not predicate.modal and not predicate.pieces and target is not None and target.pieces[0][0].islower()


def _neither(draft: Draft, statements: Sequence[Statement], role: str, speaker: Speaker) -> Text:
    """ "is neither big nor red", "cannot swim or fly" and "does not have fur or a tail"; empty if none fits."""
    first, second = (statement.predicate for statement in statements)
    if not draft.chance(0.7):
        return []
    leads: list[list[Word]] = [[], []]
    joint: Text = ["or"]
    if not first.verb and not second.verb:
        opening: Text = ["are" if speaker.plural else "is", draft.pick("neither", "neither", "not")]
        joint = ["nor" if opening[1] == "neither" else "or"]
    elif _shares_verb(first, second):
        opening, leads[0] = _verb(draft, first, True, speaker, role == "conclusion")
        leads[1] = leads[0]
    elif first.modal and first.modal == second.modal and second.verb != "be":
        opening, leads[0] = _verb(draft, first, True, speaker, role == "conclusion")
        leads[1] = [leads[0][0], Word(second.verb, "verb")]
        joint.append(leads[1][1])
    else:
        return []
    parts = [complement(draft, predicate, speaker) for predicate in (first, second)]
    for lead, (_, words) in zip(leads, parts, strict=True):
        draft.claims += [Claim(role, True, subject, lead + words) for subject in speaker.subjects]
    return [*opening, *parts[0][0], *joint, *parts[1][0]]


def circumstances(draft: Draft, statement: Statement, role: str, flipped: bool = False) -> Text:
    """ "it is raining" or "there is no smoke"."""
    negated = statement.negated != flipped
    exists = statement.predicate.shape == "existence"
    rest, words = complement(draft, statement.predicate, Speaker([]), bare=exists and negated)
    draft.claims.append(Claim(role, statement.negated, "nobody", words))
    if exists:
        return ["there", "are" if words[-1].text.endswith("s") else "is", "no" if negated else "", *rest]
    return ["it", _not(draft, "is") if negated else draft.pick("is", "is", "is", "'s"), *rest]


def inverted(draft: Draft, statement: Statement, subject: Text, speaker: Speaker) -> Text:
    """A yes-or-no question: "is Bob big", "can Bob fly" or "does Bob have a key"."""
    predicate = statement.predicate
    verb = Word(predicate.verb, "verb")
    opening: Word | str
    if predicate.modal:
        opening = Word(predicate.modal, "verb")
        lead = [opening] if predicate.verb == "be" else [opening, verb]
    elif predicate.verb:
        do, have, be = ("do", "have", "are") if speaker.plural else ("does", "has", "is")
        tenses = [(do, verb.text)] * 6 + [("did", verb.text), ("will", verb.text)]
        tenses += [(have, past(verb.text, participle=True)), *[(be, gerund(verb.text))] * 2]
        (opening, verb.text), lead = draft.pick(*tenses), [verb]
    else:
        opening, lead = "are" if speaker.plural else "is", []
    rest, words = complement(draft, predicate, speaker)
    draft.claims.append(Claim("conclusion", statement.negated, speaker.subjects[0], lead + words))
    return [opening, *subject, "not" if statement.negated else "", verb, *rest]
