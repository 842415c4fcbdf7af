"""All that differs between the editions of rich English. The values are in `deduction/words/`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deduction.word_lists import read_lists


@dataclass(frozen=True, eq=False, repr=False)
class Edition:
    wide: bool  # whether it has the constructions behind `widely`
    hold_out_every: int  # one listed word in so many is kept for the held-out data
    plain_share: float  # of theories in RuleTaker's wording
    terse_share: float  # of theories with short phrases and short rules, as most people write them
    familiar_share: float  # of theories that use NatLang's ten attributes, which it reads loosely, in exact English
    invented_shares: list[float]  # of made-up words; each theory draws one
    unsupported_share: float  # of closing sentences that say more than a rule can; the rest are remarks
    rule_counts: list[int]  # the fewest and the most in a theory
    wording: dict[str, list[str]]
    added: dict[str, list[str]]  # words beyond the common ones, by class
    phrases: dict[str, list[str]]  # ready-made actions, states, kinds and subjects
    familiar_mix: Sequence[int] = (12, 1, 0, 1, 2, 0)  # of predicates in familiar theories, as in `topics._MIXES`
    familiar_people: Sequence[str] = ()  # and the nouns that NatLang puts its attributes before
    familiar_things: Sequence[str] = ()


FIRST = Edition(**read_lists("first_edition"))
WIDE = Edition(**read_lists("wide_edition"))
FAMILIAR = replace(WIDE, **read_lists("familiar_edition"))
