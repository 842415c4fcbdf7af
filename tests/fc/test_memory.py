"""The rounded and the soft memory, held to the prover, which shares no code with them."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import ima
from deduction import theory as logic
from deduction.generation.rich_english import generate_problem
from deduction.prover import Prover
from deduction.sentences import split_sentences
from ima.data.table import QuestionTable
from ima.families.fc_targets import fc_targets
from ima.inference.encoding import make_encoder
from ima.inference.prediction import predict_rows
from modeling_ima import ModelInputError, fc_memory
from modeling_ima.fc_claims import CONCLUSION, CONDITION, ELLIPSIS, PRONOUN, Atom, Claim, Reading
from modeling_ima.fc_memory import Memory
from modeling_ima.fc_offsets import locate
from modeling_ima.fc_reader import PARTS, Tags
from modeling_ima.fc_theory import assemble
from tests.samples import new_model

TERMS = st.sampled_from(["a", "b", logic.VARIABLE, logic.VARIABLE])
LITERALS = st.one_of(
    st.builds(logic.literal, TERMS, st.just(logic.IS), st.sampled_from("pqrs"), st.booleans()),
    st.builds(logic.literal, TERMS, st.just("sees"), TERMS, st.booleans()),
)
RULES = st.builds(
    logic.Rule, st.lists(LITERALS, max_size=3).map(tuple), LITERALS.map(lambda x: x._replace(positive=True))
)


def claim(role, literal):
    subject, verb, target = literal.atom
    return Claim(role, not literal.positive, (subject,), (verb, target), () if verb == logic.IS else (target,))


def memory_of(rules):
    return Memory([[*(claim(CONDITION, c) for c in conditions), claim(CONCLUSION, head)] for conditions, head in rules])


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(RULES, min_size=1, max_size=10))
def test_it_finds_the_provers_model_and_proofs_are_grounded(rules):
    prover, memory = Prover(rules), memory_of(rules)
    assert set(memory.reasons) == {claim(CONCLUSION, logic.Literal(atom)).atom for atom in prover.proved}
    assert memory.undetermined == {claim(CONCLUSION, logic.Literal(atom)).atom for atom in prover.undetermined}
    pending, proved = dict(memory.reasons), set()
    while ready := [atom for atom, match in pending.items() if proved.issuperset(match.needs)]:
        proved.update(pending.pop(atom).head for atom in ready)
    assert not pending


def test_the_variable_is_filled_in_names_and_in_phrases():
    atom = Atom((logic.VARIABLE, "owner"), "gives", ("it", "to", logic.VARIABLE))
    assert atom.about(("red", "car")) == (("red", "car", "owner"), "gives", ("it", "to", "red", "car"))
    assert atom.is_general and not atom.about(("Ann",)).is_general


def test_work_follows_the_matches_and_is_bounded(monkeypatch):
    facts = [logic.fact(f"e{n}", logic.IS, f"p{n}") for n in range(300)]
    rules = [
        logic.Rule((logic.literal("?", logic.IS, f"p{n}"),), logic.literal("?", logic.IS, f"q{n}")) for n in range(300)
    ]
    monkeypatch.setattr(fc_memory, "MAX_MATCHES", 300)  # of the 90,000 pairs of rule and entity
    assert len(memory_of(facts + rules).reasons) == 600
    monkeypatch.setattr(fc_memory, "MAX_MATCHES", 299)
    with pytest.raises(ModelInputError, match="over 299 ways"):
        memory_of(facts + rules)


def test_pronouns_and_ellipses_do_not_multiply_from_sentence_to_sentence():
    def reading(*claims):
        claims = [Claim(CONCLUSION, False, *claim, words=(0,)) for claim in claims]
        return Reading(claims, "supported", 1, has_pronoun=True, clauses=(claims,))

    echo = reading((("Bob",), ELLIPSIS), (PRONOUN, ELLIPSIS), ((*PRONOUN, "cat"), ELLIPSIS), (PRONOUN, ("is", "calm")))
    sizes = [len(rule) for rule in assemble([reading((("Ann",), ("is", "tall"))), *[echo] * 7]).rules]
    assert max(sizes) == sizes[2]


@pytest.mark.parametrize("seed", range(4))
def test_any_tagging_is_explained_and_agrees_with_the_logits(seed, monkeypatch):
    model, tokenizer = new_model("ima-fc")
    problem = generate_problem(seed, "test", 0, wide=True)

    def tag(tokens, reader):
        """Sure but senseless tags, the same for the same sentence."""
        for row, ids in enumerate(tokens.tolist()):
            size = len(words := model.cut_words(ids))
            generator = torch.Generator().manual_seed(sum(ids))
            scores = [4 * torch.randn(1, size, n, generator=generator) for n in (4, 2, len(PARTS), size, 3 + size)]
            scores[0][..., 0] += 5
            scores[3] = scores[3].masked_fill(torch.ones(size, size).triu(1).bool(), -1e4)
            scores[4][..., :3] += 3
            yield [row], [words], Tags(*(one.log_softmax(-1) for one in (*scores, 9 * torch.eye(5)[None, :1])))

    monkeypatch.setattr(model, "_tag", tag)
    questions, context = split_sentences(problem.context), f"{problem.context} {problem.context}"
    answers, logits = model.explain(tokenizer, context, questions), ima.predict(model, tokenizer, context, questions)
    decided = [(answer.answer, p > 0.5) for answer, p in zip(answers, logits, strict=True) if answer.answer is not None]
    assert decided
    assert all(explained == predicted for explained, predicted in decided)


@pytest.fixture
def perfect_reader(ready, monkeypatch):
    """Makes the model tag the given problems exactly as their logical forms say."""
    model, tokenizer = ready

    def install(problem):
        targets = fc_targets(tokenizer, [problem])
        located = [*locate(tokenizer, problem.context)]
        located += [locate(tokenizer, question.text, whole=True)[0] for question in problem.questions]
        gold = [*targets["context_targets"][0], *targets["question_targets"]]
        by_tokens = {tuple(sentence.tokens): wanted for sentence, wanted in zip(located, gold, strict=True)}

        def tag(tokens, reader):
            for row, ids in enumerate(tokens.tolist()):
                words = model.cut_words(ids)
                wanted = by_tokens[tuple(filter(None, ids))][: len(words)].clone()
                wanted[:, 3] = wanted[:, 3].where(wanted[:, 3] >= 0, torch.arange(len(words)))
                sizes = (4, 2, len(PARTS), len(words), 3 + len(words), 5)
                scores = [30.0 * torch.eye(n)[wanted[None, :, i].clamp(min=0)] - 30 for i, n in enumerate(sizes)]
                yield [row], [words], Tags(*scores[:5], scores[5][:, :1])

        monkeypatch.setattr(model, "_tag", tag)

    yield install
    model.eval()


@pytest.mark.parametrize(("held_out", "wide"), [(False, False), (True, False), (False, True), (True, True)])
def test_a_perfect_reading_of_generated_english_gives_its_labels(ready, perfect_reader, held_out, wide):
    """So the forms, the targets, word identity and the memory all agree with the prover's view of the meaning."""
    model, tokenizer = ready
    soft_right = total = 0
    for index in range(50):
        perfect_reader(problem := generate_problem(1, "test", index, held_out, wide))
        questions, labels = [q.text for q in problem.questions], [q.label for q in problem.questions]
        table, _ = QuestionTable.from_pairs([problem.context] * len(questions), questions)
        encoder = make_encoder(model, tokenizer, table, layout=False)  # the forms are those of the raw text
        assert (predict_rows(model, encoder) > 0.5).tolist() == labels, problem
        explained = model.explain(tokenizer, problem.context, questions)
        assert all(one.answer in (label, None) for one, label in zip(explained, labels, strict=True))
        if index < 20:
            inputs = tokenizer([problem.context] * len(labels), questions, padding=True, return_tensors="pt")
            soft_right += (model.train()(**inputs).logits.argmax(-1) == torch.tensor(labels)).sum()
            total += len(labels)
    assert soft_right >= 0.97 * total  # a fixed number of iterations cannot settle every negation
