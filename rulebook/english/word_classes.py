"""Writes `words/wordnet.toml`, from WordNet 3.0's database: python -m rulebook.english.word_classes FOLDER

Debian's `wordnet-base` puts that database in /usr/share/wordnet.
"""

import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from lemminflect import getAllLemmas

from rulebook.english.lexicon import DOER

_PERSON = "18"  # the number of the lexicographers' file noun.person
_LEAST_COUNT, _SELDOM = 8, 0.05


def _records(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def _first_senses(path: Path) -> dict[str, str]:
    return {own[0]: own[-int(own[2])] for own in _records(path) if own[0].isalpha() and len(own[0]) > 2}


def synonyms(folder: Path) -> list[str]:
    """Groups of words, joined by slashes, whose commonest sense is the same."""
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for part in ("noun", "verb", "adj"):
        for word, sense in _first_senses(folder / f"index.{part}").items():
            groups[part, sense] += [word] * (part.upper() in getAllLemmas(word))
    return sorted({"/".join(own) for own in groups.values() if 1 < len(own) < 6})


def word_classes(folder: Path) -> dict[str, list[str]]:
    """What LemmInflect lacks. Senses are in order of frequency, as counted in a tagged corpus."""
    synsets = [own for own in _records(folder / "data.noun") if own[1] == _PERSON and own[4].islower()]
    people, slang = {own[0] for own in synsets}, {own[0] for own in synsets if ";u" in own}
    senses = {own[0]: own[-int(own[2]) :] for own in _records(folder / "index.noun") if own[0].isalpha()}
    verbs = {own[0] for own in _records(folder / "index.verb") if own[0].isalpha()}
    counts: Counter[tuple[str, str]] = Counter()
    for key, _, count in _records(folder / "cntlist.rev"):
        word, _, sense = key.partition("%")
        counts[word, sense[0]] += int(count)

    def is_seldom(word: str, part: str) -> bool:
        total = sum(counts[word, one] for one in "12345")
        return total >= _LEAST_COUNT and counts[word, part] < _SELDOM * total

    known = {word: getAllLemmas(word) for word in sorted({*senses, *verbs}) if len(word) > 2}
    nouns = [word for word in known if word in senses and (known[word] or DOER.search(word))]
    return {
        "people": [word for word in nouns if senses[word][0] in people and slang.isdisjoint(senses[word][:1])],
        "things": [word for word in nouns if people.isdisjoint(senses[word]) and DOER.search(word) and known[word]],
        "more_nouns": [word for word in nouns if known[word] and "NOUN" not in known[word]],
        "more_verbs": [word for word, own in known.items() if word in verbs and own and "VERB" not in own],
        "synonyms": synonyms(folder),
        "seldom_verbs": [word for word, own in known.items() if "VERB" in own and is_seldom(word, "2")],
    }


def main() -> None:
    folder = Path(sys.argv[1])
    lines = (folder / "index.noun").read_text(encoding="utf-8").splitlines()
    licence = [f"# {line.strip().partition(' ')[2]}".strip() for line in lines if line.startswith(" ")]
    lists = (f'{name} = """\n{textwrap.fill(" ".join(own), 120)}\n"""' for name, own in word_classes(folder).items())
    text = "\n".join(["# Written by rulebook.english.word_classes.", "#", *licence, "", *lists, ""])
    (Path(__file__).parent / "words" / "wordnet.toml").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
