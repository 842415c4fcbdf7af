"""The answer in a model's reply. Exported lm-eval tasks carry this file, so it imports only the standard library.

Thoughts, tokens and decoration are taken away. Among the sentences that are left, the final one to give an answer
counts, if it gives exactly one and nothing near it offers another or takes it back.
"""

import html
import re
import unicodedata
from typing import NamedTuple

__all__ = ["parse_answer"]

_LABELS = {"false": 0, "true": 1, "unknown": 2, "uncertain": 2}
_LABEL = rf"(?P<label>{'|'.join(_LABELS)})\b"
_MAX_CHARACTERS = 200_000  # of the reply's end; a longer one is a model in a loop
_NEARBY = 200  # characters

# A thought's tag has one of these words in its name, and a closing one has "/" or "end" too. Harmony's channels are
# glued to the text where a server drops special tokens.
_THOUGHT = r"[\w:|/▁]{0,20}(?<!no)(?<!no_)(?:think(?!_off)|thought|reason|analysis|scratchpad|working_out)[\w|]*"
_THOUGHT_START = re.compile(
    rf"(?i:[<◁]{_THOUGHT}(?: [^<>\n]{{0,40}})?[>▷]|\[think\w*\]|<\|channel\|?> ?(?:analysis|commentary|thought))"
    r"|<\|inner_prefix\|>|\A\s*(?:analysis(?!:)|Thinking\.\.\.\n|Here (?:is my thought|are my reasoning))"
    r"|assistant(?:analysis|commentary)"
)
_THOUGHT_END = re.compile(
    rf"(?i:[<◁\[](?=[\w|]{{0,20}}(?:/|end)){_THOUGHT}[>▷\]])|<\|channel\|> ?final(?:.{{0,40}}?<\|message\|>)?"
    r"|<channel\|>|<\|(?:inner_suffix|content)\|>|assistant(?:final(?: json)?| final\b)|\Afinal(?=[A-Z])"
    r"|\.\.\.done thinking\.|Here is my response:|\[BEGIN FINAL RESPONSE\]"
)
_TURN_END = re.compile(
    r"(?i)[<\[][|｜]?(?:im_end|eo[tm]_id|(?:seed:)?eos|/s|/inst|end(?=\])|return|user|turn(?=\|)"
    r"|end[_▁ ]?(?:of)?[_▁ ]?(?:text|turn|sentence|(?:final )?response))[|｜]?[>\]]"
    r"|<\|end\|>(?!\s*(?:<\||assistant))|\[e~\["
)

# What decoration becomes, in this order, in lower-case text.
_DECORATION = (
    (r"~~[^~\n]*~~|```\w*", ""),  # struck out, or a fence
    (r"[❌✗✘✖][* ]{0,3}true|true[* ]{0,3}[❌✗✘✖]", "not true"),
    (r"\\(?:boxed|fbox) ?\{|<(?:final_)?answer>|<\|begin_of_box\|>", " answer: "),
    (r'</(?:final_)?answer>|<\|[^<>\n]{1,40}>|</?(?:br|p|li|div) ?/?>|,\s*(?="\w+":)', "\n"),  # the last parts JSON
    (rf"</?(?!{_LABEL})[a-z][^<>\n]{{0,60}}>|\\(?:text)?color\{{\w+\}}|\\(?:begin|end)\{{\w+\*?\}}", " "),
    (r"\\(?:text\w*|math\w*|operatorname|underline|emph|displaystyle|q?quad|large|bf|rm)\b|\\[][(),;! \\]|_", " "),
    (r"==|∎|[*`#$\"'“”‘’«»「」【】{}[\]\u200b-\u200d\ufe0f\ufeff]", ""),
)

# A verdict counts only at the start of a sentence or after "so", and not in "Some would say the answer is true".
_SO = r"so|therefore|thus|hence|consequently"
_LEAD = (
    rf"(?:^(?:[->•|] ?)?(?:(?:{_SO}|then|in (?:conclusion|summary)|conclusion|verdict|result|final|(?:yes|no)(?=,)"
    rf"|(?:(?:i|we) (?:can )?conclude|this means)(?: that)?"
    r"|(?:since|because|based on|given|according to) [^,]*,)[,:]? )*"
    rf"|(?<!if )\b(?:{_SO}),? )"
)
_ANSWER = r"(?:(?:the|my|our) )?(?:(?:final|correct|right) )?answer(?: to the question)?"
_STATEMENT = r"(?:the|this) (?:given )?(?:statement|claim)"
_IS = r" (?:is|must be):?(?: therefore| indeed)?"
_MARKED = re.compile(
    rf"(?:\b(?:final)?answer(?: \([^()]{{0,30}}\))? ?[:=]|{_LEAD}{_ANSWER}(?:{_IS}| [-–—|]|(?= )))"
    rf" ?(?:(?:answer:|→|[-=]>|yes,|no,|\(?[a-c]\)|{_STATEMENT}{_IS}|it is) ){{0,2}}[<(]?{_LABEL}[>)]?"
)
_BARE = re.compile(rf"(?:{_LEAD}{_STATEMENT}{_IS} |^{_LEAD}(?=\w+(?:$|[.!,:]| [-–—(]| because| or))){_LABEL}")
# Around the label: what may follow it, what weakens it, and what shows that it is not the model's own answer.
_CLEAN_END = re.compile(rf" ?(?:$|[.!,;:(|–—]|- |(?:because|since|as|based on|according to|by|answer|is {_ANSWER})\b)")
_HEDGE = re.compile(
    r"[ ,;.(–—-]*(?:(?:or|nor|(?:but |and )?(?:only )?(?:if|when)|unless|assuming|provided|as long as|maybe|perhaps"
    r"|probably|possibly|but|however|(?:al)?though|except)\b|\.\.|\?)"
)
_ALTERNATIVE = re.compile(
    rf"(?:[,;:/(|–—-]|\b(?:or|and|but|else|otherwise|maybe|perhaps|also|i meant?|answer is)) ?"
    rf"(?:it is |answer: )?{_LABEL}"
)
_DISOWNED = re.compile(
    r"(?:\b(?:wrong|incorrect|(?<!only )possible|alternative|example|initial|tentative|draft|the line)(?: to)?"
    r"|\b(?:not|cannot|never|(?:ca|do|is|wo|would|should|could)nt)(?: say| be)?"  # apostrophes are gone
    r"|\b(?:or|alternatively|maybe|perhaps|probably|possibly|(?:might|may|could) be)|/"
    rf"|^{_LABEL}|^(?:if|unless|otherwise|suppose|assuming)\b(?!.*\b(?:{_SO})\b).*)[,:]? ?(?:the )?$"
)
# After the answer: the model takes it back, is still thinking, or closes with a verdict of another form.
_RETRACTION = re.compile(
    r"^(?:\w+,? )?(?:wait|hm+|actually)\b|\A(?:or|but|however)\b|\b(?:correction|mistake|on second thought|answer:)"
    r"|\blet(?: me|s| us) (?:\w+ )?(?:(?:re-?)?(?:check|read|think|consider|examine)|verify|double|go|see)\b.{0,200}\Z",
    re.MULTILINE,
)
_CLOSING = re.compile(
    r"\b(?:(?:it|this|that|statement|claim|conclusion|answer)(?: is|s| (?:must|should|could|might|may) be|(?= cannot))"
    rf"|{_SO}|maybe|perhaps|also),? (?:actually |therefore |in fact )?(?P<denied>not |cannot be )?{_LABEL}[.!]?\Z"
)
_DANGLING = re.compile(r"(?:[,:(]|\b(?:and|but|or|so|the|an?|that|if|then|is|are|to|of|because|since|now))\s*\Z")
_MID_SENTENCE = re.compile(r"(?:\w|\.\.\.|…|->|→|\n\d+\.)\s*\Z")
_ANOTHER_CASE = re.compile(r"(?:facts and rules|statement|question):|(?:or|option|alternatively|it could also)\b")


class _Verdict(NamedTuple):
    place: int  # of its sentence
    label: int | None  # None if it is hedged, disowned or one of several
    mentioned: set[int]
    is_marked: bool  # as in "Answer: True", unlike "True" or "So the statement is true."


def parse_answer(reply: str, labels: int = 2, question: str | None = None) -> int | None:
    """0 for false, 1 for true and, of three `labels`, 2 for unknown. None unless the reply commits to one.

    'The statement "Bob is big" is true' counts only if that is the `question`, since it may be about a step.
    """
    speech, asked = _speech(reply), _plain(question or "").rstrip(".?!")
    sentences = _sentences(speech[-_MAX_CHARACTERS:], asked)
    verdicts = [verdict for place, sentence in enumerate(sentences) if (verdict := _verdict(sentence, place))]
    final = _final(verdicts, sentences, asked)
    if final is None or final.label is None or final.label >= labels:
        return None
    rest = "\n".join(sentences[verdicts[-1].place + 1 :])
    closing = _CLOSING.search(sentences[-1][-_NEARBY:])
    is_contradicted = closing and (_LABELS[closing["label"]] == final.label) == bool(closing["denied"])
    # Where the prompt opened a thought, no mark shows that the limit cut it: a draft answer, then half a sentence.
    may_be_draft = rest and final.place and speech == reply and not sentences[-1].startswith("confidence")
    ending = speech[-_NEARBY:].lower()
    is_unfinished = _DANGLING.search(ending) or (may_be_draft and _MID_SENTENCE.search(ending))
    return None if is_contradicted or is_unfinished or _RETRACTION.search(rest) else final.label


def opened_thought(prompt: str) -> str:
    """The mark of a thought with which a chat template ended the prompt. It belongs before the reply."""
    ending = _THOUGHT_END.split(prompt.rstrip()[-_NEARBY:])[-1]
    return next((mark[0] for mark in _THOUGHT_START.finditer(ending) if mark.end() == len(ending)), "")


def _speech(reply: str) -> str:
    """What the first turn says after its last thought, or else before it. Nothing, if a thought never closes."""
    *thoughts, speech = _THOUGHT_END.split(_TURN_END.split(reply, maxsplit=1)[0])
    if _THOUGHT_START.search(speech):
        return ""
    start = _THOUGHT_START.search(thoughts[0]) if len(thoughts) == 1 else None
    return thoughts[0][: start.start()] if start and not speech.strip() else speech


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", html.unescape(text)).lower().replace("。", ". ")
    for pattern, replacement in _DECORATION:
        text = re.sub(pattern, replacement, text)
    text = "".join(" " if unicodedata.category(sign) in ("So", "Sk") else sign for sign in text)  # emoji
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def _sentences(speech: str, question: str) -> list[str]:
    text = re.sub(rf"\b(answer(?: is)?:?)\n(?=(?:{_STATEMENT} is )?{_LABEL})", r"\1 ", _plain(speech))
    if question:
        text = re.sub(rf"(?:{_STATEMENT}(?: that|[,:])? )?\b{re.escape(question)}[.,]? is\b", "the statement is", text)
    pieces = re.split(r"\n|(?<=[.!?]) ", text)
    return [piece for piece in pieces if not re.fullmatch(r"\W*(?:(?:or|and|alternatively|else|\d+)\W*)?", piece)]


def _verdict(sentence: str, place: int) -> _Verdict | None:
    marked = _MARKED.search(sentence)
    if not (found := marked or (not sentence.endswith("?") and _BARE.search(sentence))):
        return None
    label, before, after = _LABELS[found["label"]], sentence[: found.start()], sentence[found.end() :]
    is_alone = all(_LABELS[other] == label for other in _ALTERNATIVE.findall(after))
    is_firm = _CLEAN_END.match(after) and not _HEDGE.match(after) and not _DISOWNED.search(before[-_NEARBY:])
    mentioned = {_LABELS[word] for word in re.findall(rf"\b{_LABEL}", sentence)}
    return _Verdict(place, label if is_alone and is_firm else None, mentioned, bool(marked))


def _final(verdicts: list[_Verdict], sentences: list[str], question: str) -> _Verdict | None:
    """The last marked verdict, or else the last bare one, unless the others or its place leave it in doubt."""
    peers = [verdict for verdict in verdicts if verdict.is_marked] or verdicts
    if not peers:
        return None
    *earlier, final = peers
    is_last = final.place == len(sentences) - 1
    if any(verdict.label != final.label for verdict in verdicts if verdict.place > final.place):
        return None
    if earlier and earlier[-1].place == final.place - 1 and final.label not in earlier[-1].mentioned:
        return None  # two answers at once, with no reason for a change between them
    if final.place and not (is_last and final.is_marked) and _asks_about_a_step(sentences[final.place - 1], question):
        return None
    if overruled := [verdict for verdict in earlier if verdict.label not in (final.label, None)]:
        is_made_up = any(map(_ANOTHER_CASE.match, sentences[overruled[0].place + 1 :]))
        return final if final.is_marked and is_last and not is_made_up else None
    return final if final.is_marked or is_last or peers[0].place == 0 else None  # in the middle it may be of a step


def _asks_about_a_step(sentence: str, question: str) -> bool:
    """Whether the sentence is a question other than ours, as in "Is Bob big? Answer: True"."""
    words, ours = ({word.removesuffix("s") for word in re.findall(r"\w+", text)} for text in (sentence, question))
    is_ours = bool(ours) and ours <= words and ("not" in ours) == ("not" in words)
    return sentence.endswith("?") and not (is_ours or words & {"statement", "claim", "false"})
