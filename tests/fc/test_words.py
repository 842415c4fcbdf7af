"""The tokenizer, and when two words count as the same."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import decoders

from deduction.generation.rich_english.lexicon import COMMON, PLAIN, gerund, past, plural, third_person
from deduction.sentences import split_sentences
from ima.families.fc_model import irregular_forms, new_fc_tokenizer
from modeling_ima.fc_offsets import locate
from modeling_ima.fc_words import WordCutter
from modeling_ima.theory_batch import UNKNOWN

TOKENIZER = new_fc_tokenizer(["cat", "wolf", "chas"])
CUTTER = WordCutter(*irregular_forms(TOKENIZER).values())


def word(text):
    (found,) = CUTTER(TOKENIZER.encode(text))
    return found


def test_every_listed_noun_equals_its_plural():
    nouns = [*COMMON["role"], *COMMON["creature"], *COMMON["thing"], "wumpus", "zorb", "emu", "church"]
    assert [noun for noun in nouns if word(noun).identity != word(plural(noun).capitalize()).identity] == []


def test_every_listed_verb_equals_its_tenses():
    verbs = [*COMMON["transitive"], *COMMON["intransitive"], *PLAIN["transitive"], "have", "go", "blick"]
    forms = [
        (verb, form) for verb in verbs for form in (third_person(verb), past(verb), past(verb, True), gerund(verb))
    ]
    assert [pair for pair in forms if word(pair[0]).verb_identity != word(pair[1]).verb_identity] == []


@pytest.mark.parametrize(
    "pair",
    [
        "plan plane",
        "Ann Anne",
        "bored boring",
        "close closed",
        "zorbik zorbak",
        "大 小",
        "café cafe",
        "loss lose",
        "a1 a2",
    ],
)
def test_different_words_stay_different(pair):
    first, second = map(word, pair.split())
    assert first.identity != second.identity


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.text(st.characters(categories=["Ll", "Lo", "Nd"]), min_size=1, max_size=30).filter(lambda t: t == t.lower()))
def test_no_letter_is_lost(text):
    ids = TOKENIZER.encode(text)
    spelled = decoders.ByteLevel().decode([token.removeprefix("##") for token in TOKENIZER.convert_ids_to_tokens(ids)])
    assert UNKNOWN not in ids
    assert spelled.replace("\x02", "").replace("\x03", "") == text


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*"aB.!?\n\"'É3 ", " ", "Dr.", "boxes", "can't", "[SEP]", "e.g."]), max_size=14).map(
        "".join
    )
)
def test_words_are_located_in_the_provers_sentences(text):
    located = locate(TOKENIZER, text)
    assert [text[s.words[0][0] : s.end].rstrip(" .!?\"'") for s in located] == [
        sentence.rstrip(" .!?\"'") for sentence in split_sentences(text)
    ]
    assert [len(s.words) for s in located] == [len(CUTTER(s.tokens)) for s in located]
