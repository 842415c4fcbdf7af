"""Words that claim nothing, and sentences that say more than a rule with one variable can."""

from deduction.generation.rich_english.forms import UNSUPPORTED, Draft, Speaker, Text
from deduction.generation.rich_english.lexicon import article, past, plural, third_person
from deduction.generation.rich_english.meanings import SOMEONE, Statement
from deduction.generation.rich_english.phrases import verb_phrases, write_name
from deduction.generation.rich_english.topics import Topic


def with_fillers(draft: Draft, text: Text) -> Text:
    return [
        draft.pick(*draft.edition.openings) if draft.chance(0.07) else "",
        *text,
        draft.pick(*draft.edition.closings) if draft.chance(0.06) else "",
    ]


def write_remark(draft: Draft) -> Text:
    if draft.widely(0.5):
        return [str(draft.rng.randint(1, 30))]  # the number of a list's item ends like a sentence
    return [draft.pick(*draft.edition.remarks)]


def write_unsupported(draft: Draft, topic: Topic) -> Text:
    draft.unsupported = draft.pick(*UNSUPPORTED, "two variables")
    draw = topic.lexicon.draw
    first, second, third = draft.rng.sample(topic.predicates, 3)
    noun, other = draw(draft.pick("role", "thing")), draw(draft.pick("role", "thing"))
    verb, result = draw("transitive"), draw("transitive")
    verbs, results = third_person(verb), third_person(result)
    name, named = write_name(draft.pick(*topic.entities))

    def said(*predicates: int, many: bool = False) -> Text:
        group = [Statement(SOMEONE, (first, second, third)[index]) for index in predicates]
        return verb_phrases(draft, [group], "conclusion", Speaker(["variable"], many))

    one, another = f"{article(noun)} {noun}", f"{article(other)} {other}"
    link = draft.pick(verbs, verbs, f"is {past(verb, True)} by", f"is the {other} of", "is in", "is older than")
    x, y, z = list(draft.pick("XYZ", "XYZ", "ABC", "xyz"))
    options: dict[str, list[Text]] = {
        "two variables": [
            [f"if {x} {link} {y} and {y} {link} {z} then {x} {draft.pick(link, results)} {z}"],
            [f"if {x} {link} {y}", draft.pick("then", ",", ", then"), f"{y} {draft.pick(link, results)} {x}"],
            [
                f"if someone {link} {draft.pick('someone', 'someone else', 'something')} then they {result}",
                draft.pick("them", "it"),
            ],
            [f"if {one} {link} another {noun} , the {draft.pick('first', 'second', 'other')} {noun}", *said(0)],
            [f"if {one} {link} {another} , then the {other} {results} the {noun}"],
            [
                f"if someone {link} {draft.pick('something', 'someone')} and that",
                draft.pick("thing", "person"),
                *said(0),
                "then they",
                *said(1, many=True),
            ],
            [
                draft.pick("anyone who", "everything that", "whoever"),
                link,
                draft.pick("someone who", "something that"),
                *said(0),
                *said(1),
            ],
            [f"if someone {link} {another} that", *said(0), draft.pick("then", ","), "they", *said(1, many=True)],
            [f"{plural(noun)} {verb} {draft.pick('each other', 'one another', 'everyone who ' + results + ' them')}"],
            [plural(noun), "whose", other, *said(0), *said(1, many=True)],
            [f"if someone's {other}", *said(0), "then they", *said(1, many=True)],
        ],
        "or": [
            [*name, *said(0, 1, many=named.plural)],
            [draft.pick("every", "each", "a"), noun, *said(0, 1)],
            [plural(noun), *said(0, 1, many=True)],
            ["if something", *said(2), "then it", *said(0, 1)],
            [draft.pick("either", ""), *name, *said(0), "or the", noun, *said(1)],
            [draft.pick("either", ""), *name, "or the", noun, *said(1)],
            [*name, *said(0), "if the", noun, *said(1), "and the", other, *said(2), ", or if it", *said(0)],
        ],
        "quantifier": [
            [draft.pick("some", "some", "few", "not all", "many", "several"), plural(noun), *said(0, many=True)],
            [draft.pick("to", "in order to"), verb, *name, ",", draft.pick("you", one), "must", result, another],
            ["only", plural(noun), *said(0, many=True)],
            [draft.pick("not every", "at least one", "exactly one"), noun, *said(0)],
            [
                draft.pick(one, "someone"),
                *said(0),
                draft.pick("only if", "only when", "if and only if"),
                "they",
                *said(1, many=True),
            ],
            [*name, *said(0), draft.pick("only if", "only when"), "the", noun, *said(1)],
        ],
        "open question": [
            [draft.pick("who", "what", f"which {noun}"), *said(0)],
            [
                draft.pick("what", "where", "who", "why", "how"),
                draft.pick("is", "is", "does", "can"),
                *name,
                draft.pick("", verb),
            ],
            ["how many", plural(noun), *said(0, many=True)],
        ],
    }
    usable = options[draft.unsupported]
    if draft.wide:  # which has forms for these
        usable = [
            text for text in usable if not {"whose", ", or if it", "if and only if", f"if someone's {other}"} & {*text}
        ]
        if draft.unsupported == "or":
            otherwise = draft.pick("otherwise", "otherwise,", "or else", "else")
            rule = ["if the", noun, *said(0), draft.pick(",", "then"), "it", *said(1), draft.pick(",", ";")]
            usable += [[*rule, otherwise, "it", *said(2)], [otherwise, *name, *said(2, many=named.plural)]]
    return draft.pick(*usable)
