"""From paragraphs and items to sentences: what leads into a list, what is a title, and what stands alone."""

import re
from collections import deque
from collections.abc import Iterable, Sequence

from deduction.layout import grammar
from deduction.layout.clauses import say_sentence, sentences_of, with_stop
from deduction.layout.grammar import LISTS, PRONOUNS, SMALL_WORDS, SUBORDINATORS, bare, has_stop, is_clause
from deduction.layout.lists.counts import Unclear
from deduction.layout.lists.items import Listing, is_dependent, is_fragment
from deduction.layout.lists.leads import REQUIRED, points_to_list, statements_of, takes_list
from deduction.layout.page import HEADING, Block, Page
from deduction.layout.text.markers import is_bullet
from deduction.layout.titles import Titles, is_topic, leave_out_heading

MAX_NESTING = 20
_HANGING = grammar.NEVER_LAST | grammar.AUXILIARIES
_NO_LIST = "has no list of conditions after it, and was left out"
_ANNOUNCEMENT = re.compile(
    r"(?i)(?:(?:please )?(?:here|below|these) (?:is|are)|please (?:find|see|note)|we know|consider|given|note)"
    r"(?: (?:that|the|our|following|below|new|updated|current|\w+(?= (?:rules|policy|facts))|rules|policy|facts))*"
    r"|(?:the |our |these )?(?:following )?(?:\w+ )?(?:rules|facts|policy|statements|following)"
    r"(?: (?:is|are|apply|applies|hold|holds))?(?: as follows| true| known| below)?"
)
_POINTS_ON = re.compile(r"(?i)^for |\b(?:following|below|these|follows|if|unless|when)\b")
_CRITERIA = re.compile(r"(?i)\b(?:requirements|criteria|conditions|prerequisites)$")
_EXCEPTIONS = re.compile(r"(?i)exceptions?|exclusions?|exemptions?|not eligible")
_SEQUEL = re.compile(
    r"^[.\s]*(?:and|or|but|nor|plus)\b|^(?:In addition|Additionally|Also),? the |"
    r"(?i:^(?:(?:and|or|but|also|however|in addition|additionally),? )*"
    r"(?:they|he|she|(?:it|you) (?:must|also|needs?(?!.* if ))|this (?:is|does|only|applies)|not|only|subject to"
    r"|save)\b|\bin (?:each|either|any|every|all|both) cases?\b|\b(?:must also|also (?:must|needs?|ha(?:s|ve) to))\b)"
)


def nested(blocks: Iterable[Block]) -> list[Block]:
    """Each item under the block before it, unless it is of a kind that is already open."""
    top: list[Block] = []
    path: list[Block] = []
    for block in blocks:
        del path[min(_depth(path, block), MAX_NESTING) :]
        (path[-1].items if path else top).append(block)
        path.append(block)
    return top


def _depth(path: Sequence[Block], block: Block) -> int:
    """How many of the open blocks it stands under."""
    if not path or block.gap == HEADING:
        return 0
    if _leads(path[-1]) and (not block.marker or block.marker != path[-1].marker):
        return len(path)
    if not block.marker:
        return len(path) - 1 if path[1:] and not path[-1].marker and _is_next_item(path[-2], block) else 0
    for depth, earlier in reversed(list(enumerate(path))):
        is_level = earlier.indent is None or block.indent is None or abs(earlier.indent - block.indent) < 2
        if earlier.marker == block.marker and is_level:
            return depth
    if block.marker in ("division", "section") and not path[0].marker:
        return 0
    if block.indent is None:
        return len(path)
    parents = (depth for depth, above in enumerate(path, 1) if not above.marker or (above.indent or 0) <= block.indent)
    return max(parents, default=0)


def _is_next_item(lead: Block, block: Block) -> bool:
    """Of a list with no markers."""
    if bare(block.first) in PRONOUNS or not block.first[0].isupper():
        return not (block.gap and _leads(block))
    is_indented, was_indented = ((item.indent or 0) > (lead.indent or 0) for item in (block, lead.items[0]))
    is_alike = Block(block.words[:2]).text == Block(lead.items[0].words[:2]).text or not has_stop(lead.items[-1].last)
    return not block.gap and (is_indented or (is_alike and not was_indented))


def _leads(block: Block) -> bool:
    return block.last[-1] in ":\u2014" or (not has_stop(block.last) and points_to_list(Block(block.words[-30:]).text))


def _opens_list(sentence: Block, first: Block) -> bool:
    """With no colon."""
    goes_on = bare(sentence.last) in _HANGING or grammar.lacks_main_clause(sentence.text) or is_dependent(first)
    return points_to_list(sentence.text) or (goes_on and not has_stop(sentence.last))


class Outline:
    """Puts the sentences of a document's blocks on its page."""

    def __init__(self, page: Page, blocks: Sequence[Block]) -> None:
        self.page, self._titles = page, Titles(page, blocks)
        self._last_list = -1  # the number of sentences just after it
        self._open_marker: str | None = None  # of a list with no full stop, which a page's header may have cut short

    def read(self, blocks: Sequence[Block], under_label: bool = False) -> None:
        queue = deque(blocks)
        while queue:
            block = queue.popleft()
            if not block.items and _leads(block):  # its items may be marked as if they were its peers
                while queue and is_dependent(queue[0]):
                    block.items.append(queue.popleft())
            is_stray = block.marker == self._open_marker and block.first in SMALL_WORDS and not under_label
            if is_stray or (is_fragment(blocks[0]) and is_fragment(block) and (under_label or block.marker)):
                self._leave_out_strays(block, queue)
                continue
            *sentences, last = sentences_of(block)
            for sentence in sentences:
                self._read_sentence(sentence)
            if last.last[-1] in ":\u2014" or (block.items and _opens_list(last, block.items[0])):
                self._read_list(last, block.items)
                continue
            is_in_row = block.marker and queue and queue[0].marker == block.marker
            is_item = under_label or (not block.items and (is_bullet(block.marker) or is_in_row))
            if sentences or not self._titles.leave_out(block, bool(is_item)):
                self._read_sentence(last)
            self.read(block.items)

    def _leave_out_strays(self, first: Block, queue: deque[Block]) -> None:
        last = first
        while queue and is_fragment(queue[0]):
            last = queue.popleft()
        strays = Block([first.words[0], last.last_item.words[-1]])
        self.page.doubt(strays, "stands under no rule that could be read, and was left out", grave=True)
        if self._last_list == len(self.page.sentences):
            self.page.doubt_last_sentence(strays, "was left out")

    def _doubt_if_sequel(self, sentence: Block) -> None:
        """A sentence after a list may add a condition to it: "They must also be fit."."""
        if self._last_list == len(self.page.sentences) and _SEQUEL.search(sentence.text):
            self.page.doubt_last_sentence(sentence, "was read as if it stood alone")

    def _read_sentence(self, sentence: Block) -> None:
        """It may have a label or a list of its own, on either side of a colon."""
        self._doubt_if_sequel(sentence)
        before, after = _split_at_colon(sentence)
        if bare(before.text) in LISTS["labels"] or _ANNOUNCEMENT.fullmatch(before.text.rstrip(": ")):
            before, after = _split_at_colon(sentence := after)
        if before.words and takes_list(before.text.rstrip(": "), []):
            self._read_list(before, [after])
        elif points_to_list(sentence.text):
            self.page.doubt(sentence, _NO_LIST, grave=True)
        else:
            if before.words:
                reason = "has a colon, and what stands before it may be misread; write a sentence"
                self.page.doubt(sentence, reason, kind="colon")
            say_sentence(self.page, sentence)

    def _read_list(self, head: Block, blocks: list[Block]) -> None:
        page, lead, texts = self.page, head.text.rstrip(":.,\u2014\u2013- "), [block.text for block in blocks]
        self._doubt_if_sequel(head)
        if _EXCEPTIONS.fullmatch(lead) and page.sentences and blocks and all(map(_names_a_group, blocks)):
            lead = "This does not apply to"
            if page.sentences[1:]:
                page.doubt(head, "was taken to be about the one sentence before it", grave=True, kind="exceptions")
        stands_alone = blocks and not is_dependent(blocks[0]) and (_leads(blocks[0]) or has_stop(texts[0]))
        if not lead or _ANNOUNCEMENT.fullmatch(lead) or (stands_alone and is_topic(lead)):
            leave_out_heading(page, Block(head.words[:1]) if grammar.reads_like_statement(lead) else head)
            self.read(blocks)
        elif not takes_list(lead, texts):
            has_criteria = _CRITERIA.search(lead) and blocks and texts[0][0].islower()
            if has_criteria or grammar.reads_like_statement(lead) or _POINTS_ON.search(lead):
                page.doubt(head, "was left out, and what follows it was read as if it stood alone", grave=True)
            else:
                leave_out_heading(page, head)
            self.read(blocks, under_label=True)
        elif blocks:
            self._say_list(lead, head, blocks)
        else:
            page.doubt(head, _NO_LIST, grave=True)

    def _say_list(self, lead: str, head: Block, blocks: list[Block]) -> None:
        listing = Listing(self.page, head, blocks)
        guesses = listing.guesses
        try:
            statements = statements_of(lead, listing.items, listing.tail, guesses)
            self.page.say(listing.whole, [with_stop(statement) for statement in statements])
            self._last_list = len(self.page.sentences)
        except Unclear as reason:
            guesses = [f"was left out: {reason}"]
        for guess in guesses:
            self.page.doubt(listing.whole, guess, grave=True, kind="requirements" if guess == REQUIRED else "")
        for aside in listing.asides:
            self._read_sentence(aside)
        self.read(listing.rest)
        is_open = lead[0].isupper() and not has_stop(listing.whole.last)
        self._open_marker = blocks[0].marker if is_open and blocks[0].marker else None


def _split_at_colon(sentence: Block) -> tuple[Block, Block]:
    """The first part is empty if no colon stands within the sentence."""
    colon = next((at for at, word in enumerate(sentence.words[:-1], 1) if word.text[-1] == ":"), 0)
    return Block(sentence.words[:colon]), Block(sentence.words[colon:])


def _names_a_group(block: Block) -> bool:
    """ "Interns", "anyone on probation"."""
    return not (block.items or is_clause(block.text) or has_stop(block.last) or bare(block.first) in SUBORDINATORS)
