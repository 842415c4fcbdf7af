"""Configs, tokenizers and models. Importing this registers them with the `Auto` classes of transformers."""
# ruff: noqa: F401

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from .errors import ModelInputError
from .fc_configuration import IMAFCConfig
from .fc_modeling import IMAFCModel
from .fc_tokenization import IMAFCTokenizer
from .modeling_dmn import DMNConfig, DMNModel
from .modeling_ima import IMAConfig, IMAModel
from .modeling_lstm import LSTMConfig, LSTMModel
from .modeling_mac import MACConfig, MACModel
from .tokenization_ima import GloveTokenizer
from .wm_modeling import IMAWMConfig, IMAWMModel

_MODELS = (IMAModel, DMNModel, MACModel, LSTMModel, IMAWMModel, IMAFCModel)
MODEL_TYPES = {model.config_class.model_type for model in _MODELS}

for _model in _MODELS:
    _config, _tokenizer = _model.config_class, IMAFCTokenizer if _model is IMAFCModel else GloveTokenizer
    AutoConfig.register(_config.model_type, _config, exist_ok=True)
    AutoModel.register(_config, _model, exist_ok=True)
    AutoModelForSequenceClassification.register(_config, _model, exist_ok=True)
    AutoTokenizer.register(_config, _tokenizer, exist_ok=True)
