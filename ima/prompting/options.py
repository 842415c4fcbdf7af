"""The options that make a model reply in a chat, here or at an endpoint."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from deduction.errors import InputError
from ima.support import values
from ima.support.options import Options, flag, option

KEY_VARIABLE = "OPENAI_API_KEY"
MAX_CONCURRENCY = 1000  # the client's own limit on connections

_OF_ENDPOINTS = ("concurrency", "retries", "timeout", "request")
_OF_CHATS = ("reasoning", "max_new_tokens", "temperature", "cache")
_OWN_FIELDS = ("model", "messages", "stream", "n")


def _url(value: Any) -> str:
    """No message repeats the value, which may hold a secret."""
    try:
        parts = urlsplit(text := str(value).strip())
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and text.isprintable()
    except ValueError:
        is_url = False
    if not is_url:
        raise ValueError("this is no http or https URL; give one such as http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError(f"reports name the URL, so it may have no password or query; put the key in {KEY_VARIABLE}")
    return text.rstrip("/").removesuffix("/chat/completions")


@dataclass(frozen=True, kw_only=True)
class ChatOptions(Options):
    chat: bool = option(values.switch, help="apply the chat template, and parse the model's reply", default=False)
    reasoning: bool | None = option(values.switch, help="in a chat, ask for reasoning before the answer (default: yes)")
    max_new_tokens: int = option(values.positive, "N", "a longer reply is cut (default: 1024)", default=1024)
    temperature: float = option(values.non_negative, "T", "above 0, replies are sampled with --seed", default=0.0)
    cache: str | None = option(values.text, "DIR|none", "where replies are kept (default: the Hugging Face cache)")
    endpoint: str | None = option(_url, "URL", f"chat with an OpenAI-compatible server; a key goes in {KEY_VARIABLE}")
    concurrency: int = option(values.positive, "N", "requests at once (default: 8)", default=8)
    retries: int = option(values.count, "N", "after a 429, a server's error or a timeout (default: 6)", default=6)
    timeout: float = option(values.non_negative, "SECONDS", "for each request (default: 600)", default=600.0)
    request: tuple[tuple[str, Any], ...] = option(
        values.setting, "NAME=VALUE", "further fields of each request; null drops one", several=True, default=()
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.endpoint:
            self._refuse(_OF_ENDPOINTS, "--endpoint URL")
        if not self.is_chat:
            self._refuse(_OF_CHATS, "--chat or --endpoint URL")
        if self.concurrency > MAX_CONCURRENCY:
            raise InputError(f"--concurrency is {self.concurrency}; choose at most {MAX_CONCURRENCY}")
        if not 0 < self.timeout <= 86_400:
            raise InputError(f"--timeout is {self.timeout:g}; give more than 0 seconds, and at most a day")
        if taken := [name for name, _ in self.request if name in _OWN_FIELDS]:
            raise InputError(f"--request cannot set {taken[0]}; drop it")

    def _refuse(self, names: tuple[str, ...], needed: str) -> None:
        if given := [name for name in names if getattr(self, name) != getattr(ChatOptions, name)]:
            raise InputError(f"{flag(given[0])} has no effect without {needed}; add that, or drop it")

    @property
    def is_chat(self) -> bool:
        return self.chat or self.endpoint is not None
