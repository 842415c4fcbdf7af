"""Words outside the vocabulary: the tokenizer spells them in pieces, and the model makes a vector of the spelling.

In between, such a word is one number, its key, which is larger than any token id. Stored checkpoints depend on every
constant and hash here, so none may change.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import compress
from string import ascii_lowercase

import torch
from torch import Tensor, nn

from .theory_batch import PAD, distinct_rows, fill_rows, keep_in_rows, send

# "zorb" is "<0x7A>", "##o", "##r", "##b ". A piece that has no token of its own is given as its bytes.
INSIDE, END = "##", " "
_LETTERS = [INSIDE + letter + end for end in ("", END) for letter in ascii_lowercase]
PIECES = (*(f"<0x{byte:02X}>" for byte in range(256)), *_LETTERS)
_BYTES = (*(bytes([byte]) for byte in range(256)), *(piece.encode() for piece in _LETTERS))
_ENDS_A_WORD = [piece.endswith(END.encode()) for piece in _BYTES]
LAST_PIECES = list(compress(PIECES, _ENDS_A_WORD))

Keyer = Callable[[str], int]

# A key's bits, from the top: SPELLED, INFLECTED, a hash of the stem, and a hash of the word.
HASH_BITS = 30
SPELLED, INFLECTED = 1 << 61, 1 << 60
_MOST_FROM_THE_WORD = 16
_FEWEST_SIGNS = 40  # a shorter vector has too few signs to tell all words apart

_IRREGULAR = {
    **{"has": "have", "children": "child", "people": "person", "mice": "mouse", "geese": "goose", "oxen": "ox"},
    **{"feet": "foot", "teeth": "tooth", "quizzes": "quiz", "cacti": "cactus", "fungi": "fungus"},
}
# The first ending that fits is replaced.
_ENDINGS = [
    (re.compile(ending + "$"), replacement)
    for ending, replacement in (
        (r"^(|wo|police|fire|fisher|post|sales|business|gentle|chair|crafts|fresh)men", r"\1man"),
        (r"(wol|^el|sel|shel|hal|cal|loa|thie|scar|dwar|hoo)ves", r"\1f"),
        (r"(kni|wi|^midli)ves", r"\1fe"),
        (r"(shoe|^toe|^foe|canoe|^ache|[dh]ache|^cache|niche|^axe|^ski|^taxi|^emu|^menu|^guru|^gnu)s", r"\1"),
        (r"(^.|^unt|cook|mov|zomb|rook|calor|gen|magp|coll|pix|prair|brown|newb|self|hipp|vegg)ies", r"\1ie"),
        (r"(^bus|^gas|^lens|^iris|focus|virus|bonus|campus|walrus|[oy]pus|cactus|atlas|canvas|^alias|^bias)es", r"\1"),
        (r"^(gas|lens|atlas|canvas|alias|bias|news)", r"\1"),
        (r"(ss|x|zz|tz|ch|sh|o)es", r"\1"),
        (r"ies", "y"),
        (r"(\w[^\Wsui])s", r"\1"),
    )
]


def stem_of(word: str) -> str:
    """The singular of a plural, or the plain form of a verb's third person. Any other word is its own stem."""
    if word.endswith(("s", "men")) and word not in _IRREGULAR:
        return next((ending.sub(stem, word) for ending, stem in _ENDINGS if ending.search(word)), word)
    return _IRREGULAR.get(word, word)


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=4).digest(), "big")


def key_of(word: str) -> int:
    stem = stem_of(word)
    of_stem, of_word = (_hash(text) % 2**HASH_BITS for text in (stem, word))
    return SPELLED | (INFLECTED if stem != word else 0) | of_stem << HASH_BITS | of_word


@lru_cache(maxsize=2**16)
def _key_of_pieces(pieces: tuple[int, ...], key: Keyer) -> int:
    """The pieces are counted from 1, and padded with 0."""
    spelling = b"".join(_BYTES[piece - 1] for piece in pieces if piece).decode(errors="replace")
    return key(spelling.replace(INSIDE, "").removesuffix(END))


def spells(ids: Tensor, first_piece: int) -> Tensor:
    return (ids >= first_piece) & (ids < first_piece + len(PIECES))


def find_pieces(ids: Tensor, first_piece: int) -> tuple[Tensor, Tensor]:
    """Which of `ids` [rows, tokens] spell a word, and which of those are its last. A word cut short ends there."""
    is_piece = spells(ids, first_piece)
    is_last = is_piece & ~nn.functional.pad(is_piece[:, 1:], (0, 1))
    is_last[is_piece] |= torch.tensor(_ENDS_A_WORD)[ids[is_piece] - first_piece]
    return is_piece, is_last


def spelled_keys(ids: Tensor, first_piece: int, is_piece: Tensor, is_last: Tensor, key: Keyer = key_of) -> Tensor:
    """For each spelled word, in the order of the rows."""
    lengths = is_last[is_piece].nonzero().flatten().diff(prepend=torch.tensor([-1]))
    spellings, index = distinct_rows(fill_rows(ids[is_piece] - first_piece + 1, lengths))
    return torch.tensor([_key_of_pieces(tuple(spelling), key) for spelling in spellings.tolist()])[index]


def join_pieces(ids: Tensor, first_piece: int, key: Keyer = key_of) -> Tensor:
    """`ids` [rows, tokens] with its key in place of each spelled word."""
    if not spells(ids, first_piece).any():
        return ids
    is_piece, is_last = find_pieces(ids, first_piece)
    keyed = ids.masked_scatter(is_last, spelled_keys(ids, first_piece, is_piece, is_last, key))
    return keep_in_rows(keyed, (ids != PAD) & (is_last | ~is_piece))


@cache
def _multipliers(count: int) -> list[int]:
    return [_hash(str(place)) | 1 for place in range(count)]


def spelled_vectors(keys: Tensor, size: int) -> Tensor:
    """[..., size] of 1 and -1: first from the word itself, then from its stem, and last whether it is inflected.

    So two words always differ, and the two forms of a noun or a verb agree in the middle part.
    """
    multipliers = send(torch.tensor(_multipliers(size - 1), dtype=torch.long), keys.device)
    from_stem = torch.arange(size - 1, device=keys.device) >= min(_MOST_FROM_THE_WORD, (size + 3) // 4)
    hashes = ((keys[..., None] >> from_stem * HASH_BITS) % 2**HASH_BITS * multipliers) % 2**32
    values = 2.0 * (hashes >> 31) - 1 if size >= _FEWEST_SIGNS else (hashes / 2**31 - 1) * 3**0.5  # as wide a spread
    return torch.cat([values, 2 * (keys[..., None] & INFLECTED).sign() - 1], -1)
