import pytest

from tests.samples import ready_fc


@pytest.fixture(scope="session")
def ready():
    return ready_fc()


@pytest.fixture
def explain(ready):
    model, tokenizer = ready
    return lambda context, *questions: model.explain(tokenizer, context, questions)
