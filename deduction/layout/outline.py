"""From paragraphs and items to sentences: what is a title, what leads into a list, and what stands alone."""

import re
from collections.abc import Iterable, Iterator, Sequence

from deduction.layout.clauses import say_sentences, sentences_of, with_stop
from deduction.layout.grammar import (
    AUXILIARIES,
    CONJUNCTIONS,
    LISTS,
    NEVER_LAST,
    PREPOSITIONS,
    PRONOUNS,
    SMALL_WORDS,
    SUBORDINATORS,
    bare,
    bare_words,
    has_stop,
    is_clause,
    is_rule,
    lacks_main_clause,
    reads_like_statement,
    verb_count,
)
from deduction.layout.headings import Headings
from deduction.layout.lists.conditions import (
    Item,
    Tail,
    is_conditional,
    points_to_list,
    rules_about,
    rules_of,
    statements_of,
)
from deduction.layout.lists.counts import POINTER, Unclear
from deduction.layout.lists.leads import (
    REQUIRED,
    aim_with_subject,
    lists_subjects,
    may_lead,
    of_roster,
    of_subjects,
    with_if,
)
from deduction.layout.page import Page, Word, joined
from deduction.layout.text.lines import HEADING, Block, leave_out_title
from deduction.layout.text.markers import is_bullet
from deduction.layout.text.titles import note_title

MAX_NESTING = 20
_ANNOUNCEMENT = re.compile(
    r"(?i)(?:(?:please )?(?:here|below|these) (?:is|are)|please (?:find|see|note)|we know|consider|given|note)"
    r"(?: (?:that|the|our|following|below|new|updated|current|\w+(?= (?:rules|policy|facts))|rules|policy|facts))*"
    r"|(?:the |our |these )?(?:following )?(?:\w+ )?(?:rules|facts|policy|statements|following)"
    r"(?: (?:is|are|apply|applies|hold|holds))?(?: as follows| true| known| below)?"
)
_RELATIVE = re.compile(r"(?i) (?:who|that|which)$| (?:who|that|which) (?:is|are|has|have)$")
_TOPIC = re.compile(r"(?i)(?:what|who|how|why|which|where (?:things|we)|\w+ing (?:in|out|on|off|up)\b)")
_POINTS_ON = re.compile(r"(?i)^for |\b(?:following|below|these|follows)\b")
_CRITERIA = re.compile(r"(?i)\b(?:requirements|criteria|conditions|prerequisites)$")
_EXCEPTIONS = re.compile(r"(?i)exceptions?|exclusions?|exemptions?|not eligible")
_SEQUEL = re.compile(
    r"^[.\s]*(?:and|or|but|nor|plus)\b|^(?:In addition|Additionally|Also),? the |"
    r"(?i:^(?:(?:and|or|but|also|however|in addition|additionally),? )*"
    r"(?:they|he|she|(?:it|you) (?:must|also|needs?)|this (?:is|does|only|applies)|not|only|subject to|save)\b"
    r"|\bin (?:each|either|any|every|all|both) cases?\b|\b(?:must also|also (?:must|needs?|ha(?:s|ve) to))\b)"
)
_TRAILING_JOINT = re.compile(r"(?i)(?:(?:^|[,;.]? )(and/or|and|or|nor))?[,;.:\s\u2013\u2014-]*$")


def nested(blocks: Iterable[Block]) -> list[Block]:
    """Each item under the block before it, unless it is of a kind that is already open."""
    top: list[Block] = []
    path: list[Block] = []
    for block in blocks:
        if not block.words:
            continue
        if block.gap == HEADING:
            path = []
        is_awaited = bool(path) and _leads(path[-1]) and not path[-1].items
        if is_awaited and (not block.kind or block.kind != path[-1].kind):
            pass
        elif block.kind:
            peer = next((at for at in range(len(path) - 1, -1, -1) if _are_peers(path[at], block)), None)
            while peer is None and path and path[-1].kind and _is_left_of(block, path[-1]):
                path.pop()
            is_outer = peer is None and block.kind in ("division", "section") and bool(path) and not path[0].kind
            del path[0 if is_outer else MAX_NESTING if peer is None else peer :]
        elif len(path) > 1 and not path[-1].kind and _is_next_item(path[-2], block):
            path.pop()
        else:
            path = []
        del path[MAX_NESTING:]
        (path[-1].items if path else top).append(block)
        path.append(block)
    return top


def _are_peers(earlier: Block, block: Block) -> bool:
    if earlier.kind != block.kind:
        return False
    if earlier.indent is None or block.indent is None:
        return True
    return abs(earlier.indent - block.indent) < 2


def _is_left_of(block: Block, earlier: Block) -> bool:
    return block.indent is not None and block.indent < (earlier.indent or 0) and not _leads(earlier)


def _is_next_item(lead: Block, block: Block) -> bool:
    """Of a list with no markers."""
    if block.gap and _leads(block):
        return False
    if bare(block.words[0].text) in PRONOUNS or not block.words[0].text[0].isupper():
        return True
    indented = (block.indent or 0) > (lead.indent or 0)
    was_indented = (lead.items[0].indent or 0) > (lead.indent or 0)
    refers = bare_words(joined(block.words[:2])) == bare_words(joined(lead.items[0].words[:2]))
    return not block.gap and (
        indented or (not was_indented and (refers or not has_stop(lead.items[-1].words[-1].text)))
    )


def _leads(block: Block) -> bool:
    last = block.words[-1].text
    return last[-1] in ":\u2014" or (not has_stop(last) and points_to_list(joined(block.words[-30:])))


class Outline:
    """Puts the sentences of a document's blocks on its page."""

    def __init__(self, page: Page, blocks: Sequence[Block]) -> None:
        self.page = page
        self._headings = Headings(page, blocks)
        stopped = [has_stop(block.words[-1].text) for block in blocks if len(block.words) > 2]
        self._has_stops = 2 * sum(stopped) > len(stopped)
        self._is_alone = len(blocks) == 1 and not blocks[0].kind  # a title stands over something
        self._list_kind: str | None = None  # of the last list of conditions, which a page's header may have cut short
        self._after_lists: list[int] = []  # indices of sentences

    def doubt_sequels(self) -> None:
        """A sentence after a list may add a condition to it: "They must also be fit."."""
        for index in self._after_lists:
            for sequel in self.page.sentences[index : index + 1]:
                if sequel.statements and _SEQUEL.search(sequel.statements[0]):
                    self.page.doubt_earlier(index - 1, sequel.line, sequel.text, "was read as if it stood alone")

    def read(self, blocks: Sequence[Block], under_label: bool = False) -> None:
        place = 0
        while place < len(blocks):
            block, place = blocks[place], place + 1
            *sentences, last = sentences_of(self.page, block.words)
            if not block.items and _leads(block):  # its items may be numbered as if they were its peers
                end = next((at for at in range(place, len(blocks)) if not _is_dependent(blocks[at])), len(blocks))
                block.items, place = list(blocks[place:end]), end
            is_stray = block.kind == self._list_kind and block.words[0].text in SMALL_WORDS and not under_label
            if is_stray or (_is_fragment(blocks[0]) and _is_fragment(block) and (under_label or block.kind)):
                self.page.doubt(
                    block.words, "is an item under no rule that could be read, and was left out", grave=True
                )
                if self._after_lists[-1:] == [len(self.page.sentences)] and block is blocks[0]:
                    self.page.doubt_earlier(
                        -1, self.page.line(block.words[0].start), joined(block.words), "was left out"
                    )
                self.read(block.items, under_label=True)
                continue
            say_sentences(self.page, self._without_inline_lists(sentences))
            text = joined(last)
            hangs = not has_stop(text) and (bare(last[-1].text) in NEVER_LAST | AUXILIARIES or lacks_main_clause(text))
            if block.items and not sentences and (hangs or text[-1] == ":") and _is_topic(text, block.items[0]):
                if text.lower().startswith("when") or not _TOPIC.match(text):
                    leave_out_title(self.page, last)
                self.read(block.items)
                continue
            if len(block.items) == 1 and not has_stop(text) and not hangs and _is_proviso(text, block.items[0]):
                proviso = block.items[0].words
                opening = proviso[0]._replace(text=proviso[0].text.lower())
                say_sentences(self.page, sentences_of(self.page, [*last, opening, *proviso[1:]]))
                continue
            if text[-1] in ":\u2014" or (
                block.items and (hangs or points_to_list(text) or _is_fragment(block.items[0]))
            ):
                self._read_list(last, block.items)
                continue
            if not sentences and self._headings.leave_out(block):
                pass
            elif sentences or not self._is_title(block):
                say_sentences(self.page, self._without_inline_lists([last]))
                if not sentences and block.gap and place < len(blocks) and blocks[place].gap:
                    self._headings.doubt_if_bare(block)
                for item in block.items if text[0].isupper() else ():
                    if item.words[0].text.islower() and not verb_count(bare_words(joined(item.words))):
                        self.page.doubt(item.words, "may limit the sentence above it, but was read by itself", True)
            elif (
                block.kind and not block.items and (under_label or is_bullet(block.kind) or self._in_row(blocks, place))
            ):
                self.page.doubt(last, "is an item but no sentence, and was left out; write it as one", grave=True)
            elif under_label:
                self.page.doubt(last, "is no sentence, and was left out; write it as one", grave=True)
            elif block.kind and self._has_stops:
                leave_out_title(self.page, last)
            else:
                note_title(self.page, last)
            self.read(block.items)

    def _in_row(self, blocks: Sequence[Block], after: int) -> bool:
        return after < len(blocks) and blocks[after].kind == blocks[after - 1].kind and self._is_title(blocks[after])

    def _is_title(self, block: Block) -> bool:
        text = joined(block.words)
        words = bare_words(text)
        if (
            self._is_alone
            or len(words) > 12
            or (has_stop(text) and not (block.kind and len(words) == 1))
            or text[-1] in ";"
        ):
            return False
        if len(words) == 1 or (
            block.kind in ("division", "section") and self._has_stops and not reads_like_statement(text)
        ):
            return True
        if reads_like_statement(text) and not (self._has_stops and text.istitle() and AUXILIARIES.isdisjoint(words)):
            return False
        if words[-1] in LISTS["title_nouns"]:
            return text.istitle() or (not verb_count(words[:-1]) and (self._has_stops or len(words) < 4))
        capitals = all(not word.text[0].islower() or word.text in SMALL_WORDS for word in block.words)
        if capitals and not (text.isupper() and not self._has_stops):
            return True
        return self._has_stops and not is_clause(text) and not (is_bullet(block.kind) and text[0].isupper())

    def _without_inline_lists(self, sentences: Iterable[list[Word]]) -> Iterator[list[Word]]:
        """Reads those with a list after a colon, and gives the rest."""
        for words in sentences:
            colon, lead = _lead(words)
            if lead.lower() in LISTS["labels"] or _ANNOUNCEMENT.fullmatch(lead):
                colon, lead = _lead(words := words[colon:])
            if colon and (is_conditional(lead) or may_lead(lead) or lists_subjects(lead)):
                self._read_list(words[:colon], [Block(words[colon:], "", None, 0)])
            elif points_to_list(joined(words)):
                self.page.doubt(words, "has no list of conditions after it, and was left out", grave=True)
            else:
                if colon:
                    self.page.doubt(
                        words, "has a colon, and what stands before it may be misread; write a sentence", kind="colon"
                    )
                yield words

    def _read_list(self, words: list[Word], blocks: list[Block]) -> None:
        lead = joined(words).rstrip(":.,\u2014\u2013- ")
        if _EXCEPTIONS.fullmatch(lead) and self.page.sentences and blocks and all(map(_is_name_of_a_group, blocks)):
            lead = "This does not apply to"
            if self.page.sentences[1:]:
                self.page.doubt(
                    words, "was taken to be about the one sentence before it", grave=True, kind="exceptions"
                )
        lead = aim_with_subject(lead, [joined(block.words) for block in blocks])
        is_flat = all(block.kind and not block.items for block in blocks)
        if blocks and is_flat and (roster := of_roster(lead, [joined(block.words) for block in blocks])):
            self.page.say([words[0], blocks[-1].words[-1]], [with_stop(statement) for statement in roster])
            return
        is_relative = bool(_RELATIVE.search(lead)) and not _ANNOUNCEMENT.fullmatch(lead)
        conditional = is_conditional(lead) or is_relative or may_lead(lead)
        is_open = bool(lead) and bare(lead.split()[-1]) in NEVER_LAST | AUXILIARIES | PREPOSITIONS
        continues = bool(blocks) and (is_clause(lead) or is_open) and not is_clause(joined(blocks[0].words))
        has_subjects = lists_subjects(lead) and bool(blocks) and not blocks[0].words[-1].text.endswith(":")
        continues = continues or has_subjects
        if _ANNOUNCEMENT.fullmatch(lead) or not (conditional or continues or (is_open and blocks)):
            has_criteria = _CRITERIA.search(lead) and blocks and blocks[0].words[0].text[0].islower()
            is_needed = has_criteria or reads_like_statement(lead) or _POINTS_ON.search(lead)
            if not _ANNOUNCEMENT.fullmatch(lead) and is_needed:
                self.page.doubt(words, "was left out, and what follows it was read as if it stood alone", grave=True)
            else:
                leave_out_title(self.page, words if not reads_like_statement(lead) else words[:1])
            self.read(blocks, under_label=not _ANNOUNCEMENT.fullmatch(lead))
            return
        if not blocks:
            self.page.doubt(words, "has no list of conditions after it, and was left out", grave=True)
            return
        size = self._list_size(blocks)
        asides: list[list[Word]] = []
        last = blocks[size - 1]
        while last.items:
            last = last.items[-1]
        ending = sentences_of(self.page, last.words)[0]
        whole, guesses, tail = [words[0], ending[-1]], list[str](), None
        if 0 < last.tail < len(ending) and (size > 1 or last.kind):
            tail = Tail(joined(ending[last.tail :]).rstrip(".;,"), last.tail_is_apart and last is blocks[size - 1])
            asides += sentences_of(self.page, last.words)[1:]
            last.words = last.words[: last.tail]
        parent = blocks[size - 1]
        if size > 1 and parent.items == [last] and is_bullet(last.kind) and (last.indent or 0) <= (parent.indent or 0):
            guesses.append(f'ends in "{joined(last.words)}", which was read as part of the last item alone')
        items = self._items(blocks[:size], asides)
        try:
            if has_subjects and not tail:
                statements = of_subjects(lead, items)
            elif may_lead(lead):
                statements = rules_of(*with_if(lead, items, guesses), tail, guesses)
            elif is_relative and not is_conditional(lead):
                statements = rules_about(lead, items, tail, guesses)
            elif conditional and not re.search(
                r"(?i)\bthen\b(?! \S.* (?:if|unless)\b)", lead.partition(" following")[0]
            ):
                statements = rules_of(lead, items, tail, guesses)
            else:
                statements = statements_of(lead, items, tail)
            self.page.say(whole, [with_stop(statement) for statement in statements])
            self._after_lists.append(len(self.page.sentences))
        except Unclear as reason:
            guesses = [f"was left out: {reason}"]
        for guess in dict.fromkeys(guesses):
            self.page.doubt(whole, guess, grave=True, kind="requirements" if guess == REQUIRED else "")
        for aside in asides:
            if aside[0].start < whole[-1].end:
                self.page.doubt(aside, "stands inside a list, and was read as if it stood alone", grave=True)
        say_sentences(self.page, self._without_inline_lists(asides))
        self.read(blocks[size:])
        may_go_on = conditional and blocks[0].kind and words[0].text[0].isupper() and not has_stop(whole[-1].text)
        self._list_kind = blocks[0].kind if may_go_on else None

    def _list_size(self, blocks: Sequence[Block]) -> int:
        """Sentences may go on with the same bullet after a list's full stop, or after a gap in a close-set list."""
        for place in range(1, len(blocks)):
            block, before = blocks[place], blocks[place - 1].words[-1].text
            if _is_dependent(block) or bare(before) in ("and", "or", "nor") or before[-1] in ",;":
                continue
            closed = has_stop(before) and not has_stop(blocks[0].words[-1].text)
            if closed or (block.gap and place > 1 and not blocks[1].gap):
                return place
            is_about_another = (
                bare(blocks[0].words[0].text) in PRONOUNS and bare(block.words[0].text) not in SMALL_WORDS
            )
            if (is_about_another and bare(block.words[0].text) != "there") or _leads(block) > bool(block.items):
                if not block.gap:
                    self.page.doubt(
                        block.words, "was read as standing alone, not as an item of the list above it", True
                    )
                return place
        return len(blocks)

    def _items(self, blocks: Sequence[Block], asides: list[list[Word]]) -> list[Item]:
        items: list[Item] = []
        for block in blocks:
            first, *rest = sentences_of(self.page, block.words)
            if rest and len(rest[0]) == 1 and bare(rest[0][0].text) in ("and", "or"):
                first += rest.pop(0)
            asides += rest
            later = block.words[block.tail :] if block.tail and block.tail_is_apart else []
            if later[1:] and bare(later[0].text) in CONJUNCTIONS | SUBORDINATORS and len(first) > block.tail:
                self.page.doubt(later, "stands between items, and was read as the end of the one above", grave=True)
            text = joined(first)
            pieces = [text]
            if text[:2] in ("- ", "* "):  # a list that has lost its line breaks
                pieces = text[2:].split(f" {text[:2]}")
            elif not block.kind and not block.items:
                pieces = re.split(r"; (?!(?:and|n?or)$)" if "; " in text else r", (?!(?:and|n?or)$|then )", text)
                if len(pieces) == len(blocks) == 1:
                    pieces = re.split(r" (?=(?:and|n?or) )", text)
            for piece in pieces:
                opening = re.match(r"(?i)(and|or|nor),? ", piece)
                closing = _TRAILING_JOINT.search(piece, max(0, len(piece) - 20))
                assert closing
                joint = (opening[1] if opening else closing[1] or "").lower().removeprefix("and/")
                text = piece[opening.end() if opening else 0 : closing.start()]
                if block.items and closing[1]:  # "they are rich and", with the rest under it
                    text, joint = f"{text} {closing[1]}".strip(), joint if opening else ""
                binds = bool(opening) or closing[0][:1] == " "
                if text or block.items or not items:
                    items.append(Item(text, joint, self._items(block.items, asides), bool(opening), binds))
                else:
                    items[-1] = items[-1]._replace(joint=joint)
            inner = items[-1].items
            if inner and inner[-1].joint and not inner[-1].opens:
                # A joint after the last inner item joins the outer ones.
                items[-1] = Item(text, inner[-1].joint, [*inner[:-1], inner[-1]._replace(joint="")])
        return items


def _lead(words: list[Word]) -> tuple[int, str]:
    """The number of words up to a colon within the sentence, and those words."""
    colon = next((at for at, word in enumerate(words[:-1], 1) if word.text[-1] == ":"), 0)
    return colon, joined(words[:colon]).rstrip(": ")


def _is_topic(text: str, first: Block) -> bool:
    """ "What to do" and "Signing off" seem to wait for more words, but not for a whole sentence."""
    opening = first.words[0].text
    is_whole = opening[0].isupper() and bare(opening) not in PRONOUNS | AUXILIARIES
    is_whole = is_whole and (_leads(first) or is_clause(joined(first.words[:30])))
    is_short = text.count(" ") < 7 and "," not in text and not POINTER.search(text.rstrip(":"))
    is_about = _TOPIC.match(text) or (text.lower().startswith("when") and points_to_list(joined(first.words)))
    return bool(is_whole and is_short and is_about) and bare(text.split()[-1]) not in SUBORDINATORS


def _is_proviso(text: str, item: Block) -> bool:
    """Whether an item only ends the sentence above it: "unless they are banned"."""
    own = joined(item.words)
    is_whole = text[-1].isalnum() and is_clause(text) and not is_conditional(text)
    return is_whole and not item.items and own[-1] != ":" and lacks_main_clause(own)


def _is_fragment(block: Block) -> bool:
    """Whether it needs a lead-in to have a subject."""
    first = block.words[0].text
    is_verb = bare(first) in AUXILIARIES - {"will", "may"} and not block.words[-1].text.endswith("?")
    is_whole = first in ("You", "Your") and (_leads(block) or is_rule(bare_words(joined(block.words[:60]))))
    return (
        (bare(first) in PRONOUNS and not is_whole)
        or is_verb
        or (first[0].islower() and not is_clause(joined(block.words[:30])))
    )


def _is_name_of_a_group(block: Block) -> bool:
    """ "Interns", "anyone on probation"."""
    text = joined(block.words[:30])
    return not (block.items or is_clause(text) or has_stop(text) or bare(block.words[0].text) in SUBORDINATORS)


def _is_dependent(block: Block) -> bool:
    return _is_fragment(block) or block.words[0].text[0].islower()
