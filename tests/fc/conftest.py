import pytest

from ima.answering.asking import ready_checkpoint


@pytest.fixture(scope="session")
def ready():
    return ready_checkpoint()


@pytest.fixture
def explain(ready):
    model, tokenizer = ready
    return lambda context, *questions: model.explain(tokenizer, context, questions)
