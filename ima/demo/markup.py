"""The pieces of HTML that the page's parts share. Any text may hold the user's words, so all passes through `text`."""

import html

from ima.support.terminal import printable


def text(words: str) -> str:
    return html.escape(printable(words))


def sentence_case(message: str) -> str:
    """A library message as a sentence. A first word such as a path keeps its spelling."""
    opening = message[0].upper() if message.split()[0].isalpha() else message[0]
    return opening + message[1:] + "." * (not message.endswith((".", "?", '."')))


def notice(message: str) -> str:
    return f'<p class="notice">{text(sentence_case(message))}</p>'


class Warnings:
    """Numbers the page's warnings, so that each is written out once and referred to after that."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def show(self, message: str, shortened: str = "", in_full: bool = False) -> str:
        key = message.casefold().rstrip(".")  # `ask` and `prove` punctuate differently
        if number := self._numbers.get(key):
            if in_full:
                return notice(message)
            return f'<p class="see-warning">See <a href="#warning-{number}">warning {number}</a>.</p>'
        number = self._numbers[key] = len(self._numbers) + 1
        words = text(sentence_case(shortened or message))
        return f'<p class="warning" id="warning-{number}"><b>Warning {number}.</b> {words}</p>'
