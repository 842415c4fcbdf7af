import json
import threading
from contextlib import suppress

import pytest
import torch

from deduction.parsing import parse_asked, parse_context
from deduction.prover import Prover
from tests.prompting.test_likelihood import write_language_model
from tests.samples import write_rows

TEMPLATE = (
    "{% for message in messages %}{{ message.role }}: {{ message.content }}</s>{% endfor %}"
    "{% if add_generation_prompt %}assistant:{% endif %}"
)


@pytest.fixture(scope="session")
def chat_model(tmp_path_factory):
    """A random model with a chat template. Some of its replies end by themselves within 12 tokens."""
    folder = tmp_path_factory.mktemp("chat")
    model, tokenizer = write_language_model(folder, "llama")
    tokenizer.chat_template = TEMPLATE
    model.generation_config.eos_token_id = tokenizer.eos_token_id
    with torch.no_grad():
        model.lm_head.weight[tokenizer.eos_token_id] *= 3
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def few(tmp_path):
    return write_rows(tmp_path / "few.jsonl", 12, "test")


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}}


def proved(prompt):
    """The reply of a model that is always right."""
    context, question = prompt.rpartition("Facts and rules: ")[2].splitlines()[:2]
    theory = parse_context(context)
    answer = Prover(theory).verdict(parse_asked(question.removeprefix("Statement: "), theory)).answer
    return completion(f"It might be {not answer}, but the rules say otherwise.\nAnswer: {answer}")


class Endpoint:
    """`respond(prompt, number)` gives a status, a body and perhaps headers. Requests are numbered from 0."""

    def __init__(self, serve):
        self.bodies, self.keys, self.lock = [], [], threading.Lock()
        self.respond = lambda prompt, number: proved(prompt)
        self.url = serve(lambda handler: self._handle(handler)) + "/v1"

    @property
    def prompts(self):
        return [body["messages"][0]["content"] for body in self.bodies]

    def _handle(self, handler):
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        with self.lock:
            number = len(self.bodies)
            self.bodies.append(body)
            self.keys.append(handler.headers["Authorization"])
        status, answer, *headers = self.respond(body["messages"][0]["content"], number)
        text = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        with suppress(OSError):  # the client may have gone
            handler.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(text),
                **dict(headers),
            }.items():
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(text)


@pytest.fixture
def endpoint(serve, offline, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return Endpoint(serve)
