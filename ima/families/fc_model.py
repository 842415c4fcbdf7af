"""A new IMA-FC, with a vocabulary that fits its training data."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from transformers import AutoModel, AutoTokenizer

from deduction.errors import InputError
from deduction.generation.rich_english.lexicon import IRREGULAR_PLURALS, IRREGULAR_VERBS
from deduction.sentences import SENTENCE_END, SPACES
from ima.data.table import QuestionTable
from ima.families.recipes import MINILM, Recipe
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

# Never disguised in training, however rare: a reader that took any unknown word for "several" would drop sentences.
_STRUCTURAL = """
    some few many several only exactly least another other each every all both either neither nor no none nobody nothing
    anybody anyone anything everybody everyone everything somebody someone something whoever whatever whom whose those
    unless except excluding exception apart whereas while whenever where once provided providing assuming soon long case
    after although though because since but yet so as too well should shall must may could will won able unable never
    without been being was were had did got get become means implies let there named called how why what which than
"""

_MORE_PLURALS = """
    oxen/ox feet/foot lice/louse calves/calf halves/half loaves/loaf lives/life wives/wife thieves/thief elves/elf
    dwarves/dwarf hooves/hoof scarves/scarf cacti/cactus octopi/octopus bacteria/bacterium larvae/larva algae/alga
    criteria/criterion phenomena/phenomenon indices/index matrices/matrix vertices/vertex analyses/analysis buses/bus
    gases/gas lenses/lens irises/iris aliases/alias canvases/canvas atlases/atlas persons/person firemen/fireman
    policemen/policeman freshmen/freshman grandchildren/grandchild biases/bias diagnoses/diagnosis ivies/ivy
    mantises/mantis rhinoceroses/rhinoceros thermoses/thermos
"""
_MORE_VERBS = """
    able/can unable/can has/have with/have without/have does/do did/do done/do doing/do goes/go going/go used/use
    using/use died/die dying/die tied/tie lied/lie lying/lie owed/owe agreed/agree freed/free gotten/get began/begin
    begun/begin blew/blow blown/blow came/come dealt/deal drew/draw drawn/draw fought/fight forgot/forget
    forgotten/forget heard/hear hung/hang lent/lend lit/light said/say sought/seek shot/shoot spent/spend stole/steal
    stolen/steal struck/strike threw/throw thrown/throw told/tell understood/understand woke/wake woken/wake
    withdrew/withdraw cancelled/cancel travelled/travel travelling/travel controlled/control controlling/control
    owing/owe aged/age aging/age agreeing/agree disagreed/disagree disagreeing/disagree boycotted/boycott dyed/dye
    enrolled/enrol enroll/enrol enrolls/enrol fleeing/flee freeing/free fulfilled/fulfil fulfill/fulfil fulfills/fulfil
    guaranteed/guarantee guaranteeing/guarantee overseeing/oversee purred/purr purring/purr skied/ski sued/sue suing/sue
    embedded/embed shredded/shred shredding/shred springing/spring tying/tie labelled/label
"""


def new_fc_tokenizer(stems: Iterable[str] = ()) -> IMAFCTokenizer:
    return IMAFCTokenizer.from_stems(stems, SENTENCE_END, SPACES)


def common_stems(contexts: Sequence[str], questions: Sequence[str]) -> list[str]:
    """The stems of several texts, commonest first. A word that one theory made up stays unknown."""
    backend = new_fc_tokenizer().backend_tokenizer
    texts = [text for group in (contexts, questions) for text in group[:: max(1, len(group) // _SAMPLE)]]
    counts: Counter[str] = Counter()
    stems_of: dict[str, list[str]] = {}
    for text in texts:
        runs = set(text.split())
        for run in runs.difference(stems_of):
            stems_of[run] = _stems_of(backend, run)
        counts.update({stem for run in runs for stem in stems_of[run]})
    least = max(2, min(_LEAST_TEXTS, len(texts) // 2_500))
    return sorted((stem for stem in counts if counts[stem] >= least), key=lambda s: (-counts[s], s))[:_MOST_STEMS]


def _stems_of(backend: Any, text: str) -> list[str]:
    pieces = backend.pre_tokenizer.pre_tokenize_str(backend.normalizer.normalize_str(text))
    return [piece for piece, _ in pieces if backend.token_to_id(piece) is None]


def irregular_forms(tokenizer: IMAFCTokenizer) -> dict[str, dict[str, str]]:
    """The config's tables of irregular plurals and verbs, in this tokenizer's ids."""

    def table(pairs: Iterable[Sequence[str]]) -> dict[str, str]:
        ids = ([" ".join(map(str, tokenizer.encode(word))) for word in pair] for pair in pairs)
        return {form: base for form, base in ids if form != base}

    plurals = [(form, base) for base, form in IRREGULAR_PLURALS.items()]
    verbs = [(form, base) for base, forms in IRREGULAR_VERBS.items() for form in forms]
    return {
        "irregular_plurals": table([*plurals, *(pair.split("/") for pair in _MORE_PLURALS.split())]),
        "irregular_verbs": table([*verbs, *(pair.split("/") for pair in _MORE_VERBS.split())]),
    }


def build_fc_model(
    table: QuestionTable, recipe: Recipe, settings: Mapping[str, Any], glove: str | None
) -> tuple[IMAFCModel, IMAFCTokenizer]:
    if glove not in (None, "none"):
        raise InputError(f"--glove {glove}: ima-fc learns its own embeddings; drop the flag")
    stems = common_stems(table.contexts, table.questions)
    structural = {*stems[:_COMMONEST], *_stems_of(new_fc_tokenizer().backend_tokenizer, _STRUCTURAL)} & set(stems)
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
