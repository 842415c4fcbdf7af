from collections import Counter

import pytest

from deduction.generation.tiny_theories import generate_tiny, plain_wording
from deduction.prover import prove
from deduction.sentences import split_sentences


@pytest.mark.parametrize("everyday", [False, True])
def test_the_english_gives_the_labels_and_a_not_gives_nothing_away(everyday):
    problems = [generate_tiny("train", index, everyday) for index in range(400)]
    for _, context, questions, _ in problems:
        verdicts = prove(plain_wording(context) if everyday else context, [question.text for question in questions])
        assert [(v.answer, v.depth) for v in verdicts] == [(q.label, q.depth) for q in questions]
        assert 2 * sum(question.label for question in questions) == len(questions) > 0
    assert {len(split_sentences(problem.context)) for problem in problems} == {1, 2, 3, 4, 5}
    negated = Counter(q.label for problem in problems for q in problem.questions if "not " in q.text or "n't" in q.text)
    assert negated[True] / negated.total() == pytest.approx(0.5, abs=0.03)


def test_everyday_wordings_become_the_provers():
    context = "Birds are animals. All doctors can fly. Every pilot sings. If a person is big, they are red. Bob is big."
    assert split_sentences(plain_wording(context)) == [
        "If something is a bird then they are an animal.",
        "If something is a doctor then they can fly.",
        "If something is a pilot then it sings.",
        "If someone is big then they are red.",
        "Bob is big.",
    ]
