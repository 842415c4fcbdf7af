"""However a theory is laid out, every reader gives the answers that it gives for the plain text."""

import json
import random
import textwrap
import unicodedata

import numpy as np
import pytest

import ima
from deduction.layout import plain_text
from deduction.layout.document import is_clean
from deduction.ruletaker_style import generate_problem
from deduction.sentences import split_sentences
from ima.audit import audit_dataset
from tests.samples import new_model, ready_fc

ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
MARKERS = [
    lambda n: "",
    lambda n: "",
    lambda n: "- ",
    lambda n: "* ",
    lambda n: "\uf0b7\t",
    lambda n: "• ",
    lambda n: "> ",
    lambda n: f"{n + 1}. ",
    lambda n: f"{n + 1})\t",
    lambda n: f"{n // 4 + 1}.{n % 4 + 1} ",
    lambda n: f"({chr(ord('a') + n % 26)}) ",
    lambda n: f"({ROMAN[n % 9]}) ",
    lambda n: f"Rule {n + 1}: ",
]
ASIDES = [
    "// {}",
    "<!-- {} -->",
    "# {}",
    "/* {}\n*/",
    "\n## Part two\n",
    "\nMore Rules\n----------\n",
    "",
    "\nPage 2 of 9\n",
]


def re_encoded(word, rng):
    cut = rng.randrange(1, len(word)) if len(word) > 3 and word.isalpha() else 0
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in word)
    if not cut:
        return word
    spellings = [word[:cut] + mark + word[cut:] for mark in "\u00ad\u200b\u200d"]
    return rng.choice([*spellings, wide, f"**{word}**", f"_{word}_", word.replace("ff", "ﬀ").replace("fi", "ﬁ")])


def disguised(context, rng):
    """The document, and the line on which each sentence starts."""
    marker, width, stop = rng.choice(MARKERS), rng.randint(18, 90), rng.choice([".", ".", ".", ""])
    if rng.random() < 0.2:
        lines = textwrap.wrap(context, width)
        starts = None
    else:
        lines, starts = [rng.choice(["# Village rules", "Village Rules", "VILLAGE RULES", "Facts:"]), ""], []
        for number, sentence in enumerate(split_sentences(context)):
            if rng.random() < 0.2:
                lines += rng.choice(ASIDES).format("All big things are red.").split("\n")
            words = [re_encoded(word, rng) if rng.random() < 0.1 else word for word in sentence[:-1].split()]
            own = textwrap.wrap(" ".join(words) + stop, width if stop else 999, break_long_words=False)
            indent = "> " if marker(0) == "> " else rng.choice(["", "   "]) if marker(0) else ""
            starts.append(len(lines) + 1)
            lines += [marker(number) + own[0], *(indent + line for line in own[1:])]
    text = rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n", "\r"]).join(lines)
    return text.replace(" is ", rng.choice([" is ", "\u00a0is  "])), starts


@pytest.fixture(scope="module")
def cases():
    rng = random.Random(0)
    problems = [generate_problem(3, "test", index) for index in range(60)]
    return [(one.context, *disguised(one.context, rng), [q.text for q in one.questions[:4]]) for one in problems]


def test_the_sentences_and_their_lines_come_back(cases):
    for context, document, starts, _ in cases:
        read = ima.read_document(document)
        assert read.text == context, document
        assert not [doubt for doubt in read.doubts if not doubt.text.startswith("# All big")], document
        assert all(sentence.text in document for sentence in read.sentences)
        assert starts in (None, [sentence.line for sentence in read.sentences])


@pytest.mark.parametrize("answer", [ima.ask, ima.prove])
def test_no_answer_or_proof_changes(cases, answer):
    def outcome(context, questions):
        return [(one.answer, [step.sentence for step in one.proof]) for one in answer(context, questions)]

    for context, document, _, questions in cases[:25]:
        assert outcome(document, questions) == outcome(context, questions), document


@pytest.mark.parametrize("model", [ready_fc, new_model])
def test_no_probability_changes(cases, model):
    model, tokenizer = model()
    plain, documents, questions = zip(*[(c, d, q) for c, d, _, own in cases for q in own], strict=True)
    wrapped = [unicodedata.normalize("NFD", question).replace(" ", "\n", 1) for question in questions]
    expected = ima.predict(model, tokenizer, plain, questions)
    np.testing.assert_allclose(ima.predict(model, tokenizer, documents, wrapped), expected, atol=1e-6)
    assert len(set(expected.round(4))) > 1


def test_clean_text_skips_the_step_and_would_come_out_the_same(cases):
    for context, *_ in cases:
        assert plain_text(context) is context
        assert not is_clean(context + "\t") and plain_text(context + "\t") == context


def test_training_evaluation_and_the_audit_read_documents_and_keep_the_raw_text(cases, tmp_path):
    outcomes = []
    for name, column in (("plain", 0), ("laid", 1)):
        rows = [
            {"context": case[column], "question": question.replace(" ", " " * (1 + column)), "label": one.answer}
            | {"theory_id": f"t{number}"}
            for number, case in enumerate(cases[:20])
            for question, one in zip(case[3], ima.prove(case[0], case[3]), strict=True)
        ]
        (path := tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        run = ima.train("ima-glove-ga", path, validation=path, glove="none", max_steps=2, output_dir=tmp_path / name)
        answers = tmp_path / f"{name}-answers.jsonl"
        [result] = ima.evaluate("ima-fc", path, predictions=answers, shuffle_rules=True).results
        assert json.loads(answers.read_text().splitlines()[0])["question"] == rows[0]["question"]
        assert run.record["layout"] is True
        weights = (run.folder / "model.safetensors").read_bytes()
        same = weights, result["accuracy"], result["baselines"], audit_dataset(str(path))["prover"]
        outcomes.append((same, run.record["data"]["train"]["sha256"]))
    (plain, plain_hash), (laid, laid_hash) = outcomes
    assert plain == laid and plain_hash != laid_hash


def nested_list(rng, depth, adjectives):
    """A quantifier over items, each an adjective or another list."""
    parts = [
        nested_list(rng, depth - 1, adjectives) if depth and rng.random() < 0.4 else adjectives.pop()
        for _ in range(2 + (depth > 0) * rng.randrange(2))
    ]
    return rng.choice(["all", "any", "none"]), parts


def written(node, level):
    for number, part in enumerate(node[1]):
        marker = "  " * level + [f"({'abc'[number]})", f"({ROMAN[number]})"][level]
        yield f"{marker} they are {part}" if isinstance(part, str) else f"{marker} {part[0]} of the following:"
        yield from () if isinstance(part, str) else written(part, level + 1)


def holds(node, facts):
    if isinstance(node, str):
        return node in facts
    values = [holds(part, facts) for part in node[1]]
    return {"all": all(values), "any": any(values), "none": not any(values)}[node[0]]


def test_nested_lists_mean_what_their_quantifiers_say():
    rng, names = random.Random(1), ["Ann", "Bob", "Carl", "Dora", "Emil", "Fay"]
    adjectives = ["trained", "insured", "sober", "late", "tired", "local", "vetted", "calm"]
    for _ in range(25):
        node, joint = nested_list(rng, 1, rng.sample(adjectives, 8)), rng.choice(["if", "unless"])
        facts = {name: rng.sample(adjectives, 4) for name in names}
        lines = [f"A member can drive {joint} {node[0]} of the following apply:", *written(node, 0), ""]
        lines += [f"{name} is {fact}." for name in names for fact in ("a member", *facts[name])]
        answers = ima.ask("\n".join(lines), [f"{name} can drive." for name in names])
        assert [one.answer for one in answers] == [holds(node, facts[name]) == (joint == "if") for name in names], lines
