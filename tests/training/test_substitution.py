"""Other words in place of the training words."""

import json

import numpy as np
import pytest

from deduction.problem import Problem, Question
from ima.data.table import QuestionTable
from ima.families.registry import choose_model
from ima.families.search_targets import search_targets
from ima.families.substitution import Substitution
from ima.inference.encoding import make_encoder
from modeling_ima.spelling import HASH_BITS, SPELLED
from tests.samples import error_of, ima
from tests.training.test_training import LEARNED, record_of

LOGICAL = Problem("a", "Bob chases Anne. Anne is big.", [Question("a", "Anne does not chase Bob.", True)])
LEXICAL = Problem("b", "Rex is tiny.", [Question("b", "Rex is small.", True)])


def substituted(glove="none", share=1.0, seed=0, problems=(LOGICAL,)):
    table, rows = QuestionTable.from_problems(problems), np.array(sorted({0, len(problems) - 1}))
    choice = choose_model("ima-glove-ga")
    model, tokenizer = choice.build(table, choice.recipe("quick"), {}, glove)
    encoder = make_encoder(model, tokenizer, table, search_targets)
    before = encoder(rows)
    return before, Substitution(encoder, model, share)(before, np.random.default_rng(seed)), tokenizer


def test_each_word_has_one_substitute_and_the_rest_stays():
    before, after, _ = substituted()
    bob, chases, anne, _, anne_again, is_, big, _ = after["context_ids"][0].tolist()
    asked_anne, does, not_, chase, asked_bob, _ = after["question_ids"][0].tolist()
    assert (anne, bob) == (anne_again, asked_bob) and anne == asked_anne
    assert len({bob, chases, chase, anne, big}) == 5 and min(bob, chases, chase, anne, big) >= SPELLED
    assert chase >> HASH_BITS & 2**HASH_BITS - 1 == chases >> HASH_BITS & 2**HASH_BITS - 1
    assert [is_, does, not_] == [before["context_ids"][0, 5], *before["question_ids"][0, 1:3]]
    assert after["search"].words.flatten()[after["search"].forms[0, 0, 0, :3]].tolist() == [bob, chases, anne]
    assert substituted(seed=1)[1]["context_ids"][0, 0] != bob


def test_words_on_whose_meaning_a_label_rests_are_kept_everywhere_even_in_much_data():
    confirmed = Problem("c", "Rex is tiny. Bob is big.", [Question("c", "Rex is big.", False)])
    before, after, _ = substituted(problems=[*[LOGICAL] * 3001, LEXICAL, confirmed])
    is_kept = after["context_ids"][1] == before["context_ids"][1]
    assert is_kept.tolist() == [True, True, True, True, False, True, False, True]


def test_substitutes_come_from_glove_where_it_is_used(tmp_path):
    words = ["bob", "is", "otter", "otters", "plum", "plums", "kite", "kites"]
    (glove := tmp_path / "glove.txt").write_text("".join(f"{word} {n} {n % 3}\n" for n, word in enumerate(words)))
    _, after, tokenizer = substituted(str(glove))
    known = tokenizer.convert_ids_to_tokens([word for word in after["context_ids"][0].tolist() if word < SPELLED])
    assert set(known) - {"is", "\n"} <= set(words[2:]) and len(set(known) & set(words[2:])) == 2


def test_the_share_is_of_steps():
    outcomes = (substituted(share=0.25, seed=seed) for seed in range(40))
    assert 4 <= sum(before is not after for before, after, _ in outcomes) <= 16


@pytest.mark.parametrize(("recipe", "substitutes"), [("quick", True), ("long", True), ("paper", False)])
def test_only_the_papers_recipe_keeps_the_words(recipe, substitutes, one_step, tmp_path):
    ima(*one_step, "--recipe", recipe)
    assert bool(record_of(tmp_path / "run")["recipe"]["substitution"]) == substitutes
    assert bool(json.loads((tmp_path / "run/config.json").read_text())["spelling_size"]) == substitutes


def test_a_model_that_cannot_take_other_words_refuses_the_flag(train, tmp_path, capsys):
    flags = ["--model", "ima-fc", "--substitution", 1, "--output-dir", tmp_path]
    assert "--substitution is for the GloVe models" in error_of(capsys, *train, *LEARNED, *flags)
