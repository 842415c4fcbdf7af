"""IMA-WM, against the prover and against itself."""

import re
from random import Random

import numpy as np
import pytest
import torch
from datasets import Dataset
from transformers import AutoModel

import ima
from deduction.generation.shallow import generate_shallow
from deduction.prover import prove
from deduction.ruletaker_style import generate_problem
from deduction.sentences import split_sentences
from deduction.twins import generate_pair
from modeling_ima import IMAWMConfig
from modeling_ima.spelling import stem_of
from modeling_ima.wm_memory import MAX_ITERATIONS
from modeling_ima.wm_sentences import MAX_WORDS
from tests.samples import LABELS, encode, new_model

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))]


@pytest.fixture(scope="module")
def ready():
    return ima.load("ima-wm")


def rows_of(problems):
    return map(list, zip(*((p.context, q.text, q.label) for p in problems for q in p.questions), strict=True))


def logits_of(model, tokenizer, contexts, questions):
    with torch.no_grad():
        return model(**encode(tokenizer, contexts, questions)).logits


@pytest.mark.parametrize("device", DEVICES)
def test_it_is_right_far_deeper_than_it_was_trained(device):
    model, tokenizer = ima.load("ima-wm")
    twins = [p for depth in (10, 100) for index in range(8) for p in generate_pair(depth, 7, "test", index, True)]
    contexts, questions, labels = rows_of([*twins, *(generate_problem(7, "test", index) for index in range(60))])
    assert ((ima.predict(model.to(device), tokenizer, contexts, questions) > 0.5) == labels).all()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("config", [{}, {"vector_count": 5}, {"pooling": "sum"}], ids=str)
def test_every_weight_gets_a_gradient_from_the_labels(device, config):
    model, tokenizer = new_model("ima-wm", **config)
    model.to(device).train()(**encode(tokenizer), labels=torch.tensor(LABELS)).loss.backward()
    assert all(weight.grad.isfinite().all() and weight.grad.any() for weight in model.parameters())


def renamed(text, rng):
    """Each content word gets an invented stem, and keeps its -s."""
    kept, stems = {*IMAWMConfig.function_words, *IMAWMConfig.linking_words}, {}

    def invented(match):
        word = match[0].lower()
        if word in kept or word.endswith("n't"):
            return match[0]
        new = stems.setdefault(stem_of(word), "".join(rng.choices("bdfgklmnprt", k=9)))
        return new + "s" * (stem_of(word) != word)

    return re.sub(r"[\w']+", invented, text)


@pytest.mark.parametrize("trained", [True, False])
def test_an_answer_depends_on_neither_names_nor_order_nor_other_questions(ready, trained):
    model, tokenizer = ready if trained else new_model("ima-wm")
    contexts, questions, _ = rows_of(generate_shallow("test", index, everyday=True) for index in range(15))
    expected, rng = logits_of(model, tokenizer, contexts, questions), Random(0)
    assert len(expected.unique()) > 10
    for context, question, logits in zip(contexts, questions, expected, strict=True):
        sentences = split_sentences(context)
        shuffled = " ".join(rng.sample(sentences, len(sentences)))
        other_context, other_question = renamed(f"{shuffled}|{question}", rng).split("|")
        alone = logits_of(model, tokenizer, [other_context], [other_question])[0]
        torch.testing.assert_close(alone, logits, atol=1e-3, rtol=1e-4)


LONG_OBJECT = "the red book to the old teacher in Rome"
NEGATIONS = [
    # "Not red" holds for one iteration, which is enough to start the loop, and the loop must not then feed itself.
    "Bob is big. Big people are red. If someone is not red then they are kind. Kind people are nice. "
    "Nice people are kind.",
    "Bob is big. Big people are red. If someone is not red then they are cold. If someone is not cold then they are "
    "nice. If someone is not nice then they are kind.",
    "Bob is big. If someone is not kind then they are nice. If someone is not nice then they are kind. "
    "Big people are red. If someone is kind and not red then they are cold.",
    "Bob is big. If someone is big and not kind then they are kind. Kind people are nice. Big people are red.",
]


@pytest.mark.parametrize("context", NEGATIONS)
def test_it_settles_where_the_prover_does_and_takes_no_side_elsewhere(ready, context):
    questions = [f"Bob is {word}." for word in ("big", "red", "kind", "nice", "cold")]
    chances = ima.predict(*ready, context, questions)
    answers = [None if chance == 0.5 else chance > 0.5 for chance in chances]
    assert answers == [verdict.answer for verdict in prove(context, questions)]


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        ("Ola is an otter. Every otter is a strong swimmer.", "Ola is a strong swimmer.", "Ola is a weak swimmer."),
        ("Mo is a mole. Moles cannot see. Moles can dig.", "Mo can dig.", "Mo can see."),
        ("Max is a wumpus. Wumpuses are tumpuses. Each tumpus is sour.", "Max is sour.", "Max is not a tumpus."),
        ("7 is a prime number. Prime numbers are integers. Integers are not odd.", "7 is an integer.", "7 is prime."),
        ("James is a bird. James can swim. Lucas is a bird.", "James can swim.", "Lucas can swim."),
        ("James can dig.", "James can dig.", "Lucas can dig."),
        ("Otters are mammals and swimmers. Swimmers can dive. Ola is an otter.", "Ola can dive.", "Ola dives."),
        ("Ola is a strong swimmer. Strong swimmers sing. Bob needs water.", "Ola sings.", "Bob sings."),
        ("Ola is a strong swimmer. Strong swimmers sing. Bob needs water.", "Bob needs water.", "Ola needs water."),
        ("Lucas is big. Luca is red.", "Lucas is big.", "Luca is big."),
        ("Lucas is big. Ann likes Lucas.", "Ann likes Lucas.", "Ann likes Luca."),
        ("Cat is furry. Tom is a cat.", "Cat is furry.", "Tom is furry."),
        ("Rose is tall. Rose can sing. Ivy is a rose.", "Rose can sing.", "Ivy can sing."),
        ("Ola is a cow. Cows feed their young. Mo is a leaf. Leaves fall.", "Ola feeds its young.", "Ola falls."),
        ("Mo is a leaf. Leaves are small.", "Mo is small.", "Mo is big."),
        (f"Ann must give {LONG_OBJECT}.", f"Ann must give {LONG_OBJECT}.", f"Ann must sell {LONG_OBJECT}."),
        ("Ann Lee is big. Ann Roy is red.", "Ann Roy is red.", "Ann Roy is big."),
        ("Tom has a fever and a cough.", "Tom has a cough.", "Tom is a cough."),
        ("Tom is an intern. Interns must sign the log.", "Must Tom sign the log?", "Can Tom sign the log?"),
        ("Ann has a badge. Bob has a key. Anyone with a badge may enter.", "Can Ann enter?", "Can Bob enter?"),
        ("Ann can vote. Bob votes.", "Can Ann vote?", "Does Ann vote?"),
        ("Ann lives in Rome. Ann works near Oslo.", "Ann lives in Rome.", "Ann lives near Rome."),
        ("The bald eagle is big. The golden eagle is red.", "The bald eagle is big.", "The golden eagle is big."),
        ("Ann has a dog. Anyone who has a dog or has a cat is busy.", "Ann is busy.", "Ann is a dog."),
        ("Pip is a bird. If someone is a bird and not hurt then they can fly.", "Pip can fly.", "Pip is hurt."),
    ],
)
def test_it_reads_kinds_plurals_abilities_and_phrases(ready, context, true, false):
    assert (ima.predict(*ready, context, [true, false]) > 0.5).tolist() == [True, False]


@pytest.mark.parametrize("lead_in", ["True or false: ", "Is the following statement true or false? "])
def test_a_lead_in_is_no_part_of_a_question(ready, lead_in):
    context, questions = "Fae is a cat. Cats are animals.", [f"{lead_in}Fae is an animal.", f"{lead_in}Fae is a dog."]
    assert (ima.predict(*ready, context, questions) > 0.5).tolist() == [True, False]
    assert logits_of(*ready, [context] * 2, questions).argmax(1).tolist() == [1, 0]
    assert [answer.answer for answer in ima.ask(context, questions)] == [True, False]


def test_a_full_batch_of_depth_100_is_within_the_limits(ready):
    contexts, questions, labels = rows_of(p for index in range(40) for p in generate_pair(100, 7, "test", index, True))
    assert ((ima.predict(*ready, contexts, questions) > 0.5) == labels).all()


def chain(steps):
    return "Bob is w0. " + " ".join(f"If someone is w{n} then they are w{n + 1}." for n in range(steps))


def test_it_answers_up_to_its_limits_and_refuses_past_them(ready):
    steps = MAX_ITERATIONS // 4
    assert ima.predict(*ready, chain(steps), f"Bob is w{steps}.") > 0.9
    crowd = " ".join(f"P{n} is w{n}." for n in range(5_000))
    for context in (chain(MAX_ITERATIONS), crowd, crowd[:12_000] + ". " + chain(steps), "Bob is " + "big " * MAX_WORDS):
        with pytest.raises(ValueError, match="over the limit"):
            ima.predict(*ready, context, "Bob is big.")


@pytest.mark.parametrize("context", ["It is.", "Bob.", "If something is big then it is red."])
def test_a_context_that_names_no_one_proves_nothing(ready, context):
    assert ima.predict(*ready, context, "Bob is red.") < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("open_world", [False, True])
def test_a_short_run_on_labels_with_no_depths_reasons_deeper_than_them(tmp_path, open_world):
    problems = (generate_shallow("train", index, open_world=open_world) for index in range(4_000))
    names = ("false", "true", "unknown")
    rows = [{"context": c, "question": q, "label": names[y]} for c, q, y in zip(*rows_of(problems), strict=True)]
    rows = Dataset.from_list(rows)
    run = ima.train(model="ima-wm", dataset=rows, max_steps=400, first_stage_share=0.3, output_dir=tmp_path / "run")
    assert run.record["supervision"] == "labels alone"
    if open_world:
        questions = ["Bob is w30.", "Bob is not w30.", "Ann is w30."]
        answers = ima.ask(f"Ann is big. {chain(30)}", questions, run.folder, logic="open")
        assert [answer.answer for answer in answers] == [True, False, None]
    else:
        contexts, questions, labels = rows_of(generate_problem(7, "test", index) for index in range(200))
        assert np.mean((ima.predict(*ima.load(run), contexts, questions) > 0.5) == labels) > 0.98


def test_glove_is_an_optional_feature_that_travels_with_the_checkpoint(tmp_path):
    vectors = {word: Random(word).choices(range(-9, 9), k=4) for word in ("red", "big", "bob", "kind", "smart", "dog")}
    (glove := tmp_path / "glove.txt").write_text("".join(f"{w} {' '.join(map(str, v))}\n" for w, v in vectors.items()))
    rows = Dataset.from_list([{"context": "Bob is big.", "question": "Bob is big.", "label": True}] * 4)
    run = ima.train(model="ima-wm", dataset=rows, validation=rows, glove=glove, max_steps=2, output_dir=tmp_path / "a")
    model, tokenizer = AutoModel.from_pretrained(run.folder), ima.load(run)[1]
    assert model.config.embedding_source.startswith("GloVe")
    texts = [f"Bob is {word}." for word in ("red", "big", "zorb", "blick")]
    red, big, zorb, blick = logits_of(model, tokenizer, texts, texts)[:, 1].tolist()
    assert red != big
    assert zorb == blick
