"""A new IMA-FC, with a vocabulary that fits its training data."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from transformers import AutoModel, AutoTokenizer

from deduction.errors import InputError
from deduction.generation.rich_english.lexicon import IRREGULAR_PLURALS, IRREGULAR_VERBS
from deduction.sentences import SENTENCE_END, SPACES
from ima.data.table import QuestionTable
from ima.families.recipes import MINILM, Recipe
from ima.families.vocabulary import WORD_LISTS, pieces_of
from ima.inference.checkpoints import loading
from modeling_ima import IMAFCConfig, IMAFCModel, IMAFCTokenizer

_MOST_STEMS = 10_500
_COMMONEST = 120
_LEAST_TEXTS = 8  # in a full sample
_SAMPLE = 24_000  # contexts that the vocabulary is counted on
_BERT_FIELDS = (
    *("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads", "intermediate_size", "hidden_act"),
    *("max_position_embeddings", "type_vocab_size", "layer_norm_eps"),
)


def new_fc_tokenizer(stems: Iterable[str] = ()) -> IMAFCTokenizer:
    return IMAFCTokenizer.from_stems(stems, SENTENCE_END, SPACES)


def common_stems(contexts: Sequence[str], questions: Sequence[str]) -> list[str]:
    """The stems of several texts, commonest first. A word that one theory made up stays unknown."""
    texts = [text for group in (contexts, questions) for text in group[:: max(1, len(group) // _SAMPLE)]]
    stems_of = _stem_finder()
    counts = Counter(stem for text in texts for stem in {stem for run in text.split() for stem in stems_of(run)})
    least = max(2, min(_LEAST_TEXTS, len(texts) // 2_500))
    return sorted((stem for stem in counts if counts[stem] >= least), key=lambda s: (-counts[s], s))[:_MOST_STEMS]


def _stem_finder() -> Callable[[str], list[str]]:
    backend = new_fc_tokenizer().backend_tokenizer
    return cache(lambda text: [piece for piece in pieces_of(backend, text) if backend.token_to_id(piece) is None])


def irregular_forms(tokenizer: IMAFCTokenizer) -> dict[str, dict[str, str]]:
    """The config's tables of irregular plurals and verbs, in this tokenizer's ids."""

    def table(name: str, pairs: Iterable[Sequence[str]]) -> dict[str, str]:
        pairs = [*pairs, *(pair.split("/") for pair in WORD_LISTS[name])]
        ids = ([" ".join(map(str, tokenizer.encode(word))) for word in pair] for pair in pairs)
        return {form: base for form, base in ids if form != base}

    plurals = [(form, base) for base, form in IRREGULAR_PLURALS.items()]
    verbs = [(form, base) for base, forms in IRREGULAR_VERBS.items() for form in forms]
    return {"irregular_plurals": table("plurals", plurals), "irregular_verbs": table("verbs", verbs)}


def build_fc_model(
    table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove: str | None
) -> tuple[IMAFCModel, IMAFCTokenizer]:
    if glove not in (None, "none"):
        raise InputError(f"--glove {glove}: ima-fc learns its own embeddings; drop the flag")
    stems = common_stems(table.contexts, table.questions)
    structural = {*stems[:_COMMONEST], *_stem_finder()(" ".join(WORD_LISTS["structural"]))} & set(stems)
    tokenizer = new_fc_tokenizer(sorted(stems, key=lambda stem: stem not in structural))
    defaults = {**irregular_forms(tokenizer), "common_stems": len(structural), "rival_readings": 8}
    config = IMAFCConfig(**{**defaults, **settings, "vocab_size": len(tokenizer)})
    return _with_pretrained_reader(config, tokenizer) if config.pretrained_reader else IMAFCModel(config), tokenizer


def _with_pretrained_reader(config: IMAFCConfig, tokenizer: IMAFCTokenizer) -> IMAFCModel:
    name = str(config.pretrained_reader)
    with loading(name):
        bert = AutoModel.from_pretrained(name, use_safetensors=True, use_kernels=False, trust_remote_code=False)
        pieces = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if bert.config.model_type != "bert" or not getattr(pieces, "do_lower_case", False):
        raise InputError(f"pretrained_reader {name} is not an uncased BERT; use one, such as {MINILM}")
    config.embedding_source = f"pretrained ({name})"
    config.pretrained_setup = {
        "config": {field: getattr(bert.config, field) for field in _BERT_FIELDS},
        "pieces": " ".join(pieces.convert_ids_to_tokens(range(len(pieces)))),
        "spellings": " ".join(tokenizer.convert_ids_to_tokens(range(len(tokenizer)))),
    }
    model = IMAFCModel(config)
    bert.pooler = None
    model.get_submodule("encoder.bert").load_state_dict(bert.state_dict())
    return model
