"""Names and verb phrases. Writing a verb phrase records its claims in the draft."""

from collections.abc import Sequence

from deduction.writing import article

from .auxiliaries import copula, signed, verb_group
from .forms import ANYONE, Draft, Subject, Text, Word, words_in
from .lexicon import plural
from .meanings import SOMEONE, Entity, Group, Piece, Predicate, Statement, all_of


def written(pieces: Sequence[Piece]) -> Text:
    return [Word(text, part) if part else text for text, part in pieces]


def name_of(entity: Entity) -> Subject:
    text = written(entity.pieces)
    return Subject(text, [words_in(text)], entity.plural)


def pronoun_for(entity: Entity, subject: Subject) -> Subject:
    return Subject([entity.pronoun], subject.referents, entity.pronoun == "they", contracts=True)


def head_noun(predicate: Predicate) -> int:
    """Its place among the pieces of a noun predicate, which may end in "of"."""
    return -2 if predicate.target else -1


def _noun_pieces(predicate: Predicate, many: bool) -> list[Piece]:
    pieces, head = list(predicate.pieces), head_noun(predicate)
    if many:
        pieces[head] = Piece(plural(pieces[head].text), "word")
    return pieces


def bare_noun(predicate: Predicate, many: bool = False) -> Text:
    """A noun predicate without its article."""
    return written([*_noun_pieces(predicate, many), *(predicate.target.pieces if predicate.target else ())])


def complement(draft: Draft, predicate: Predicate, subject: Subject = ANYONE, bare: bool = False) -> Text:
    """Everything after the verb. `bare` leaves out the first article, to follow "no"."""
    pieces = list(predicate.pieces)
    if predicate.shape == "noun":
        many = subject.plural and draft.rng.random() < 0.6
        pieces = _noun_pieces(predicate, many)
        if not many:
            pieces.insert(0, Piece(draft.word("kind_of") if draft.chance(0.02) else article(pieces[0].text)))
    elif predicate.shape == "adjective" and draft.chance(0.06):
        pieces.insert(0, Piece(draft.word("intensifier")))
    if predicate.target == SOMEONE:
        determiner, _, word = subject.variable.rpartition(" ")
        pieces += [Piece(determiner), Piece(word, "variable")]
    elif predicate.target:
        pieces += predicate.target.pieces
    text = written([*pieces, *predicate.after])
    if bare and not pieces[0].part:
        del text[0]
        draft.lost_article.update(words_in(text)[:1])
    return text


def _joints(draft: Draft, groups: Sequence[Group], flipped: bool) -> list[str]:
    """What stands before each statement but the first."""
    both, either = ("or", "and") if flipped else ("and", "or")
    joints = [either if place else both for group in groups for place in range(len(group))][1:]
    if len(joints) > 1 and len(set(joints)) == 1 and draft.chance(0.65):
        return [","] * (len(joints) - 1) + [draft.pick(joints[-1], f", {joints[-1]}")]
    return joints


def _shares_verb(first: Predicate, second: Predicate) -> bool:
    same = (first.modal, first.verb) == (second.modal, second.verb)
    return same and first.target is not None and second.target is not None and not (second.pieces or second.after)


def shares_opening(first: Predicate, second: Predicate) -> bool:
    """Whether only their objects differ, as in "made of glass or steel"."""
    if first.shape == "noun" or first.after or not first.target or not second.target:
        return False
    return SOMEONE not in (first.target, second.target) and first._replace(target=second.target) == second


def _takes_no(predicate: Predicate) -> bool:
    if predicate.modal or predicate.pieces or predicate.after or predicate.target is None:
        return False
    text, part = predicate.target.pieces[0]
    return text.islower() and part != "every"


def further_object(draft: Draft, subject: Subject, before: Statement, statement: Statement, role: str) -> Text:
    """The object of `statement`, which takes the rest of its words from the draft's last claim."""
    assert before.predicate.target and statement.predicate.target
    opening = draft.claims[-1].predicate[: -sum(bool(piece.part) for piece in before.predicate.target.pieces)]
    return draft.claim(role, subject, written(statement.predicate.target.pieces), statement.negated, opening)


def verb_phrases(draft: Draft, subject: Subject, groups: Sequence[Group], role: str, flipped: bool = False) -> Text:
    """Statements about one subject, as "is big, has a tail and can swim or fly". `flipped` is for after "unless"."""
    statements = [statement for group in groups for statement in group]
    roles = ["alternative" if place else role for group in groups for place in range(len(group))]
    joints = ["", *_joints(draft, groups, flipped)]
    is_pair, concluding = len(statements) == 2, role == "conclusion"
    conjoined = len(groups) == len(statements) and not flipped
    denies_both = is_pair and conjoined and all(statement.negated for statement in statements)
    if denies_both and draft.chance(0.7) and (text := _neither(draft, subject, statements, role)):
        return text
    text = [draft.word("aside") if concluding and not subject.contracts and draft.widely(0.012) else ""]
    lead: list[Word] = []  # the words of the verb, which the next statement may share
    for before, statement, joint, its_role in zip([None, *statements], statements, joints, roles, strict=False):
        predicate, negated, bare = statement.predicate, statement.negated != flipped, False
        follows_positive = before is not None and before.negated == flipped and draft.rng.random() < 0.85
        shared = before.predicate if before and follows_positive and not negated else None
        takes_no, is_have = negated and _takes_no(predicate), predicate.verb == "have"
        lacks = takes_no and is_have and before and before.negated == flipped
        opening: Text = []
        if before and shared and shares_opening(shared, predicate) and draft.widely(0.85):
            if is_pair and shared.target and draft.chance(0.12):
                text.insert(-len(shared.target.pieces), "both" if joint == "and" else "either")
            text += [joint, *further_object(draft, subject, before, statement, its_role)]
            continue
        # After an object, "and a cook" would be heard as another object.
        after_object = before and before.predicate.target and draft.widely(0.9)
        after_copula = before and not before.predicate.verb and not after_object
        if not predicate.verb and after_copula and (follows_positive or negated or draft.plain):
            opening, lead = ["not" if negated else "also" if draft.chance(0.04) else ""], []
        elif not predicate.verb:
            agreeing = subject._replace(contracts=False) if before and subject.contracts else subject
            opening, lead = copula(draft, agreeing, predicate, negated, concluding), []
            if is_pair and not (before or negated or statements[1].predicate.verb or statements[1].negated):
                opening.append({"and": "both", "or": "either"}[joints[1]] if draft.chance(0.15) else "")
        elif draft.wide and shared and not predicate.modal and shared.after:
            lead = words_in(opening := verb_group(draft, subject, predicate, False, concluding))
        elif before and lacks and _shares_verb(before.predicate, predicate) and draft.widely(0.6):
            opening, bare = ["no"], True  # "has a fever but no rash"
        elif shared and _shares_verb(shared, predicate) and not draft.plain:
            pass  # "has fur and a tail" keeps the last verb
        elif shared and predicate.modal and shared.modal == predicate.modal:
            opening = ["be" if predicate.verb == "be" else Word(predicate.verb, "verb")]
            lead = [lead[0], *words_in(opening)]
        else:
            bare = takes_no and draft.chance(0.45 if is_have else 0.08)
            lead = words_in(opening := verb_group(draft, subject, predicate, negated and not bare, concluding))
            indefinite = takes_no and predicate.target and predicate.target.pieces[0].part
            opening.append("no" if bare else "any" if indefinite and draft.widely(0.25) else "")
        rest = draft.claim(its_role, subject, complement(draft, predicate, subject, bare), statement.negated, lead)
        if joint == "and" and conjoined and draft.chance(0.3 if before and before.negated != negated else 0.04):
            joint = draft.word("but")
        text += [joint, *opening, *rest]
    return text


def _neither(draft: Draft, subject: Subject, statements: Sequence[Statement], role: str) -> Text:
    """ "is neither big nor red", "cannot swim or fly" and "does not have fur or a tail"; empty if none fits."""
    first, second = (statement.predicate for statement in statements)
    verb: Text = []  # the second's, if it is not the first's
    if not first.verb and not second.verb:
        opening: Text = [subject.agree("are"), draft.pick("neither", "neither", "not")]
    elif _shares_verb(first, second) or (first.modal and first.modal == second.modal and second.verb != "be"):
        opening = verb_group(draft, subject, first, True, role == "conclusion")
        verb = [] if _shares_verb(first, second) else [Word(second.verb, "verb")]
    else:
        return []
    text, lead = draft.claim(role, subject, opening + complement(draft, first, subject), True), words_in(opening)
    rest = draft.claim(role, subject, verb + complement(draft, second, subject), True, lead[:1] if verb else lead)
    return [*text, "nor" if "neither" in opening else "or", *rest]


def conclude(draft: Draft, subject: Subject, statements: Sequence[Statement], flipped: bool = False) -> Text:
    return subject.text + verb_phrases(draft, subject, all_of(statements), "conclusion", flipped)


def suppose(draft: Draft, subject: Subject, conditions: Sequence[Group], flipped: bool = False) -> Text:
    return subject.text + verb_phrases(draft, subject, conditions, "condition", flipped)


def circumstances(draft: Draft, statement: Statement, role: str, flipped: bool = False) -> Text:
    """ "it is raining" or "there is no smoke"."""
    predicate, negated = statement.predicate, statement.negated != flipped
    exists = predicate.shape == "existence"
    if not exists and predicate.pieces[0].text in ("raining", "snowing") and draft.widely(0.5):
        verb = Word(predicate.pieces[0].text.replace("ing", "" if negated else "s"), "verb")
        text: Text = ["it", signed(draft, "does") if negated else "", verb]
    elif exists:
        rest = complement(draft, predicate, bare=negated)
        text = ["there", "are" if words_in(rest)[-1].text.endswith("s") else "is", "no" if negated else "", *rest]
    else:
        be = signed(draft, "is") if negated else draft.pick("is", "is", "is", "'s")
        text = ["it", be, *complement(draft, predicate)]
    return draft.claim(role, Subject([], ["nobody"]), text, statement.negated)
