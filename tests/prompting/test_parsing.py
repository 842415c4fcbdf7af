import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ima.prompting.parsing import parse_answer

# Model-labelled. X stands for each label in turn, and Y for another.
CLEAR = [
    "Answer: X",
    "answer:X.",
    "X",
    "**X**.",
    "X. Bob is big, and big people are kind.",
    "X, because Bob is big.",
    "Bob is big.\nSo he is kind.\n\nX",
    "It would be Y if Bob were small. He is big.\nAnswer: X",
    "Bob is big, so he is kind. Answer: X",
    "**Answer:** X",
    "**Final Answer**: `X`",
    "### Answer:\n\nX\r\n",
    '"Answer: X"',
    "Answer: X (by rule 2)",
    "Answer: X\n\nExplanation: the first condition is Y.",
    "Answer: The statement is X.",
    "Answer: Bob is big, so he is kind.\nAnswer: X",
    "Answer: Bob is big. Therefore, the statement is X.",
    "Bob is big. So the final answer is **X**.",
    "The final answer is: $\\boxed{\\text{X}}$",
    "Final answer:\n\\[\n\\boxed{X}\n\\]",
    "<answer>X</answer>",
    "Yes, the statement is X. Bob is big.",
    "Based on the given facts and rules, the statement is X.",
    'The statement "Bob is kind" is X.',
    'Bob is big.\n\nTherefore, the statement **"Bob is kind."** is **X**.',
    "Answer: The statement that Bob is kind is X.",
    "<answer>\nX\n</answer>",
    '{"reasoning": "Bob is big", "answer": "X"}',
    "<think>Answer: Y. No, wait.</think>\nAnswer: X",
    "Answer: Y, I thought.</think>X",
    "Answer: Y\nWait, rule 3 applies too.\nAnswer: X",
    "Answer: X\nAnswer: X\nAnswer: X",
    'I must end with "Answer: X" or "Answer: Y".\nBob is big.\nAnswer: X',
    "<thinking>Answer: Y</thinking>X",
    "Is Bob kind?\nAnswer: X\nHe is big.",
    "Is the statement True or False?\nAnswer: X\nHe is big.",
    "Is Bob big? Answer: Y\nIs he red? He is.\nAnswer: X",
    "Answer: X\nBob is big, so it is X.",
    "Answer: X\nIt is not Y.",
    "Answer: X\nIt is Y that Bob is small.",
    "Bob is kind or he is not\nAnswer: X",
    "If Bob is big then he is kind, so my answer: X",
    "The other way is not possible. So the answer is X.",
    "The only possible answer: X",
    "Statement answer: X",
]
UNCLEAR = [
    "",
    "Yes",
    "Answer: yes",
    "No answer is X.",
    "Answer:",
    "Answer: X or Y",
    "Answer: X/Y",
    "Answer: X, Y",
    "Answer: X (or Y)",
    "Answer: X?",
    "Answer: X...",
    "Answer: not X",
    "Answer: probably X",
    "Answer: X if Bob is big",
    "Answer: X, unless Bob is small",
    "Answer: Xish",
    "Answer: X statements need a proof",
    '"Answer: X" or "Answer: Y".',
    'End your reply with the line "Answer: X", "Answer: Y".',
    "Answer: X. Answer: Y.",
    "Answer: X\nWait, that is wrong.",
    "Answer: X\nOn the other hand...\nAnswer: I cannot tell",
    "Answer: X\nBob is small. Therefore, the statement is Y.",
    "Answer: X\n\nFacts and rules: Ann is big.\nStatement: Ann is kind.\nAnswer: Y",
    "Answer: X\nAnswer: Y\nThose are the two choices.",
    "If Bob were big the answer is X.",
    "Is the statement X or Y?",
    "It is X that Bob is big.",
    'The statement "Bob is big" is X.',
    'The statement "Bob is not kind" is X.',
    'The statement "Bob is kind and big" is X.',
    'The statement "Bob is kind" is X if he is big.',
    'The statement "Bob is kind" is X.\nThe statement is Y.',
    'Suppose the statement "Bob is kind" is X.',
    "X\nY",
    "X. The statement is Y.",
    "Is Bob big?\nX\nNext comes rule 2.",
    "<think>Answer: X",
    "<think>Answer: X</think>",
    "<thinking>Answer: X\n</thinking>Bob is big.",
    "[THINK]Answer: X",
    "X, Bob is big. He is not red, so it's Y.",
    "The statement is X. That contradicts rule 2, so it must be Y.",
    "Answer: X\nNo, it is Y.",
    "Answer: X\nThe statement is not X.",
    "Answer: X\nRule 2 fails, so the claim cannot be X.",
    "Correct answer: X\nIncorrect answer: Y",
    "It would be wrong to answer: X.",
    "So I can't answer: X",
    "If Bob were big, I would answer: X.",
    "Answer: X\nor\nAnswer: Y",
    "Answer: X\nor Y",
    "Answer: X - if Bob is big",
    "Answer: X, only when Bob is big",
    "1. Is Bob big? Answer: X\n2. Nothing makes him kind.",
    "Is Bob not kind? The answer is X.\nThat settles it.",
]
QUESTION = "Bob is kind."
WORDS = ["False", "True", "Unknown"]


def filled(reply):
    for label, word in enumerate(WORDS):
        yield label, reply.replace("X", word).replace("Y", WORDS[label - 1]).replace(f"{WORDS[label - 1]}es", "Yes")


@pytest.mark.parametrize("reply", CLEAR)
def test_a_clear_answer_is_read(reply):
    for label, text in filled(reply):
        assert parse_answer(text, 3, QUESTION) == label
        assert parse_answer(text, 2, QUESTION) == (label if label < 2 else None)


@pytest.mark.parametrize("reply", UNCLEAR)
def test_nothing_is_guessed(reply):
    assert [parse_answer(text, 3, QUESTION) for _, text in filled(reply)] == [None] * 3


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*WORDS, "Bob is big", "so", "not", "or", "the statement is", ".", "\n", "**", "?"])))
def test_the_line_that_was_asked_for_decides_after_any_reasoning(words):
    assert [parse_answer(f"{' '.join(words)}\nAnswer: {word}", 3) for word in WORDS] == [0, 1, 2]
