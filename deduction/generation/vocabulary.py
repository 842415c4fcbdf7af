"""The words of the twin problems: common English ones, or made-up ones that no model has seen."""

from deduction.generation.dice import Dice
from deduction.word_lists import read_lists

_WORDS = read_lists("twins")
PEOPLE, VERBS, ATTRIBUTES = (tuple(_WORDS[name]) for name in ("people", "verbs", "attributes"))
ANIMALS = tuple(f"the {animal}" for animal in _WORDS["animals"])
_SYLLABLES = tuple(consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou")


def made_up_word(dice: Dice) -> str:
    """Such as "zumotav": one of 1.6 million, with an ending that long English words almost never have."""
    return dice.pick(_SYLLABLES) + dice.pick(_SYLLABLES) + dice.pick(_SYLLABLES) + dice.pick("bfgkpv")
