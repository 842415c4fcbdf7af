"""What `trust_remote_code=True` loads: the installed package's classes, of which this folder keeps no copy."""

try:  # outside a `try`, transformers would advise `pip install modeling_ima`, which is not our name
    from modeling_ima import GloveTokenizer, IMAWMConfig, IMAWMModel
except ModuleNotFoundError as error:
    raise ImportError(
        "This folder holds no modelling code. Install ima-reasoning from a clone (`pip install PATH_TO_CLONE`), or "
        "run `ima export ima-wm` where it is installed and use the folder that it writes, which carries its code."
    ) from error

__all__ = ["GloveTokenizer", "IMAWMConfig", "IMAWMModel"]
