"""A chat model behind an OpenAI-compatible endpoint, through the official client."""

import math
import os
from collections.abc import Mapping
from multiprocessing.pool import ThreadPool
from typing import Any

from deduction.errors import InputError
from ima.prompting.chatting import Keep, Reply
from ima.prompting.options import KEY_VARIABLE, ChatOptions

_LEAST_SECRET = 8  # local servers take any word as a key, and hiding such a word would spoil their replies
_CUT = ("length", "content_filter", "max_tokens", "model_length")
_BROKEN_OFF = ("abort", "error", "insufficient_system_resource")  # the server's fault, so not the model's reply
_REMEDIES = {
    400: "change --request or --max-new-tokens, or leave long rows out with --depths",
    401: f"set {KEY_VARIABLE} to a key for this server",
    403: f"check that {KEY_VARIABLE} may use this model",
    404: "check --model, and that the URL ends as the server's manual says, often with /v1",
    429: "lower --concurrency or raise --retries, and run it again",
}


class EndpointModel:
    is_local = False

    def __init__(self, name: Any, options: ChatOptions, seed: int) -> None:
        try:
            import openai
        except ImportError:
            raise InputError("--endpoint needs the openai client; install this project's `endpoint` extra") from None
        if not isinstance(name, str) or not name.strip():
            raise InputError("with --endpoint, --model is the server's name for the model; give that name")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):  # or the HTTP library would quote it in its error
            raise InputError(f"{KEY_VARIABLE} has a line break or a character outside ASCII; copy the key again")

        fields = {"max_completion_tokens": options.max_new_tokens, "temperature": options.temperature}
        fields |= {"seed": seed} if options.temperature else {}
        self._fields = {field: value for field, value in (fields | dict(options.request)).items() if value is not None}
        self._name, self._options, self._lacks_temperature = name, options, False
        limits = (self._fields.get(field) for field in ("max_completion_tokens", "max_tokens"))
        self._limit = max((limit for limit in limits if isinstance(limit, int) and limit > 0), default=math.inf)
        self.settings = {"endpoint": options.endpoint, **self._fields}
        # A server that samples by default gives another reply under another seed, even if it is not sent.
        self.identity = [name, self.settings, None if self._fields.get("temperature") == 0 else seed]
        self._client = openai.OpenAI(
            base_url=options.endpoint,
            api_key=self._key or "none",
            timeout=options.timeout,
            max_retries=options.retries,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),  # the rows go only where the user said
        )

    def close(self) -> None:
        self._client.close()

    def check(self, prompts: Mapping[str, str]) -> None:
        """Only the server knows its window."""

    def ask(self, prompts: Mapping[str, str], keep: Keep) -> None:
        """After a failure no request starts, and those under way are awaited and kept, since they are paid for."""
        failures: list[InputError] = []

        def work(prompt: str) -> None:
            try:
                if not failures:
                    keep(prompt, self._reply(prompt, prompts[prompt]))
            except InputError as error:
                failures.append(error)

        # Unlike an executor's, these threads do not hold up Ctrl-C until their requests end.
        with ThreadPool(max(1, min(self._options.concurrency, len(prompts)))) as pool:
            list(pool.imap_unordered(work, prompts))
        if failures:
            raise failures[0]

    def _reply(self, prompt: str, row: str) -> Reply:
        import openai

        messages: Any = [{"role": "user", "content": prompt}]
        dropped = self._lacks_temperature  # read once, since another thread may change it
        fields = {field: value for field, value in self._fields.items() if not (dropped and field == "temperature")}
        try:
            sent = self._client.chat.completions.create(model=self._name, messages=messages, extra_body=fields)
            if (ending := sent.choices[0].finish_reason) not in _BROKEN_OFF:
                return self._read(sent)._replace(lacks_temperature=dropped)
            fault = f"broke off its reply ({ending}); run it again"
        except openai.APITimeoutError:
            fault = f"gave no reply in {self._options.timeout:g} seconds; raise --timeout or lower --concurrency"
        except openai.APIConnectionError as error:
            fault = f"cannot be reached ({self._quoted(error.__cause__)}); check the URL and that the server runs"
        except openai.APIStatusError as error:
            # Only our default is given up, and never a temperature that the user chose.
            is_default = fields.get("temperature") == 0 and "temperature" not in dict(self._options.request)
            if is_default and error.status_code in (400, 422) and "temperature" in str(error.body).lower():
                self._lacks_temperature = True
                return self._reply(prompt, row)
            fault = self._refusal(error.status_code, error.body)
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):  # the client checks no body
            fault = f"sent something other than a chat completion; {_REMEDIES[404]}"
        raise InputError(f"{self._options.endpoint}, asked about row {row}, {fault}")

    def _read(self, completion: Any) -> Reply:
        choice = completion.choices[0]
        text = choice.message.content or ""
        if not isinstance(text, str):  # a list of parts, whose thoughts are no answer
            text = "".join(part["text"] for part in text if part["type"] == "text")
        text = text.replace(self._key, "[key]") if len(self._key) >= _LEAST_SECRET else text
        usage = (getattr(completion.usage, name, None) for name in ("prompt_tokens", "completion_tokens"))
        prompt_tokens, completion_tokens = (count if isinstance(count, int) else None for count in usage)
        is_overlong = (completion_tokens or len(text.split())) > self._limit  # uncounted, a word is a token at least
        return Reply(text, is_overlong or choice.finish_reason in _CUT, prompt_tokens, completion_tokens, is_overlong)

    def _refusal(self, status: int, body: Any) -> str:
        said = body.get("message") or body.get("detail") or body if isinstance(body, dict) else body
        reason = f" ({self._quoted(said)})" if said and status != 401 else ""  # a 401 often quotes part of the key
        usual = "run it again later" if status >= 500 else _REMEDIES[400] if status >= 400 else "give the final URL"
        return f"answered {status}{reason}; {_REMEDIES.get(status, usual)}"

    def _quoted(self, said: Any) -> str:
        text = str(said).replace(self._key, "[key]") if self._key else str(said)
        return " ".join(text.split())[:300]
