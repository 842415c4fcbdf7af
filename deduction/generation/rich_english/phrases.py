"""Names and verb phrases. Writing a verb phrase records its claims in the draft."""

from collections.abc import Sequence

from deduction.generation.rich_english.auxiliaries import can_come_about, copula, negation, verb_group
from deduction.generation.rich_english.forms import Claim, Draft, Speaker, Text, Word
from deduction.generation.rich_english.lexicon import article, gerund, past, plural
from deduction.generation.rich_english.meanings import SOMEONE, Entity, Group, Piece, Predicate, Statement

_ASIDES = (", however,", ", on the other hand,", ", of course,", ", in turn,", ", too,", ", as a rule,", ", then,")
_INTENSIFIERS = ("very", "very", "quite", "rather", "really", "so", "pretty", "a bit", "somewhat", "extremely")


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
            sort = draft.chance(0.02) and draft.pick("a kind of", "a type of", wide=("a sort of", "a form of"))
            pieces.insert(0, (sort or article(pieces[0][0]), ""))
    elif predicate.shape == "adjective" and draft.chance(0.06):
        pieces.insert(0, (draft.pick(*_INTENSIFIERS), ""))
    if predicate.target == SOMEONE:
        determiner, _, word = speaker.variable.rpartition(" ")
        pieces += [(determiner, ""), (word, "variable")]
    elif predicate.target:
        pieces += predicate.target.pieces
    pieces += predicate.after
    loses_article = bare and not pieces[0][1]
    text, words = write_pieces(pieces[loses_article:])
    draft.lost_article.update(words[:loses_article])
    return text, words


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


def further_object(draft: Draft, before: Statement, statement: Statement, role: str, speaker: Speaker) -> Text:
    """The object of `statement`, which takes the rest of its words from the draft's last claim."""
    assert before.predicate.target and statement.predicate.target
    opening = draft.claims[-1].predicate[: -len(write_pieces(before.predicate.target.pieces)[1])]
    text, words = write_pieces(statement.predicate.target.pieces)
    draft.claims += [Claim(role, statement.negated, subject, opening + words) for subject in speaker.subjects]
    return text


def verb_phrases(draft: Draft, groups: Sequence[Group], role: str, speaker: Speaker, flipped: bool = False) -> Text:
    """Statements about one subject, as "is big, has a tail and can swim or fly". `flipped` is for after "unless"."""
    statements = [statement for group in groups for statement in group]
    roles = ["alternative" if place else role for group in groups for place in range(len(group))]
    joints = ["", *_joints(draft, groups, flipped)]
    conjoined = len(groups) == len(statements) and not flipped
    denies_both = len(statements) == 2 and conjoined and all(statement.negated for statement in statements)
    if denies_both and (text := _neither(draft, statements, role, speaker)):
        return text
    text = [draft.pick(*_ASIDES) if role == "conclusion" and not speaker.contracts and draft.widely(0.012) else ""]
    lead: list[Word] = []
    before: Statement | None = None
    for statement, joint, own_role in zip(statements, joints, roles, strict=True):
        predicate, negated, bare = statement.predicate, statement.negated != flipped, False
        follows_positive = before is not None and before.negated == flipped and draft.rng.random() < 0.85
        shared = before.predicate if before and follows_positive and not negated else None
        opening: Text = []
        if before and shared and shares_opening(shared, predicate) and draft.widely(0.85):
            if len(statements) == 2 and shared.target and draft.chance(0.12):
                text.insert(-len(shared.target.pieces), "both" if joint == "and" else "either")
            text += [joint, *further_object(draft, before, statement, own_role, speaker)]
            before = statement
            continue
        # After an object, "and a cook" would be heard as another object.
        after_object = before is not None and before.predicate.target is not None and draft.widely(0.9)
        if not predicate.verb:
            lead = []
            if (
                before
                and not before.predicate.verb
                and (follows_positive or negated or draft.plain)
                and not after_object
            ):
                opening = ["not" if negated else "also" if draft.chance(0.04) else ""]
            else:
                agreeing = speaker._replace(contracts=speaker.contracts and not before)
                opening = copula(draft, predicate, negated, agreeing, role == "conclusion")
                opens_pair = len(statements) == 2 and not before and not negated
                if opens_pair and not statements[1].predicate.verb and not statements[1].negated:
                    opening.append({"and": "both", "or": "either"}[joints[1]] if draft.chance(0.15) else "")
        elif draft.wide and shared and not predicate.modal and shared.after:
            opening, lead = verb_group(draft, predicate, False, speaker, role == "conclusion")
        elif before and negated and before.negated == flipped and _has_both(before, statement) and draft.widely(0.6):
            opening, bare = ["no"], True  # "has a fever but no rash"
        elif shared and _shares_verb(shared, predicate) and not draft.plain:
            pass  # "has fur and a tail" keeps the last verb
        elif shared and predicate.modal and shared.modal == predicate.modal:
            verb = Word(predicate.verb, "verb")
            opening, lead = [verb], [lead[0]] if predicate.verb == "be" else [lead[0], verb]
        else:
            bare = negated and _takes_no(predicate) and draft.chance(0.45 if predicate.verb == "have" else 0.08)
            opening, lead = verb_group(draft, predicate, negated and not bare, speaker, role == "conclusion")
            indefinite = negated and _takes_no(predicate) and predicate.target and predicate.target.pieces[0][1]
            opening.append("no" if bare else "any" if indefinite and draft.widely(0.25) else "")
        rest, words = complement(draft, predicate, speaker, bare)
        if joint == "and" and conjoined and draft.chance(0.3 if before and before.negated != negated else 0.04):
            joint = draft.pick("but", "but", ", but", ", and", "yet")
        text += [joint, *opening, *rest]
        draft.claims += [Claim(own_role, statement.negated, subject, lead + words) for subject in speaker.subjects]
        before = statement
    return text


def _has_both(first: Statement, second: Statement) -> bool:
    return (
        first.predicate.verb == "have"
        and _shares_verb(first.predicate, second.predicate)
        and _takes_no(second.predicate)
    )


def _takes_no(predicate: Predicate) -> bool:
    if predicate.modal or predicate.pieces or predicate.after or predicate.target is None:
        return False
    first, part = predicate.target.pieces[0]
    return first.islower() and part != "every"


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
        opening, leads[0] = verb_group(draft, first, True, speaker, role == "conclusion")
        leads[1] = leads[0]
    elif first.modal and first.modal == second.modal and second.verb != "be":
        opening, leads[0] = verb_group(draft, first, True, speaker, role == "conclusion")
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
    if not exists and statement.predicate.pieces[0][0] in ("raining", "snowing") and draft.widely(0.5):
        verb = Word(statement.predicate.pieces[0][0].removesuffix("ing") + "s" * (not negated), "verb")
        draft.claims.append(Claim(role, statement.negated, "nobody", [verb]))
        return ["it", negation(draft, "does") if negated else "", verb]
    rest, words = complement(draft, statement.predicate, Speaker([]), bare=exists and negated)
    draft.claims.append(Claim(role, statement.negated, "nobody", words))
    if exists:
        return ["there", "are" if words[-1].text.endswith("s") else "is", "no" if negated else "", *rest]
    return ["it", negation(draft, "is") if negated else draft.pick("is", "is", "is", "'s"), *rest]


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
        if draft.widely(0.15):
            do, have, was = ("do", "have", "were") if speaker.plural else ("does", "has", "was")
            changes = [(do, "get"), (do, "become")] * can_come_about(predicate)
            changes += [(do, "count as")] * (predicate.shape == "noun")
            opening, verb.text = draft.pick((was, ""), (was, ""), (have, "been"), ("will", "be"), *changes)
    rest, words = complement(draft, predicate, speaker)
    draft.claims.append(Claim("conclusion", statement.negated, speaker.subjects[0], lead + words))
    return [opening, *subject, "not" if statement.negated else "", verb, *rest]
