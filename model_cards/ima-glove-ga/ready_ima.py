"""What `trust_remote_code=True` loads: the installed package's classes, of which this folder keeps no copy."""

from modeling_ima import GloveTokenizer, IMAConfig, IMAModel

__all__ = ["GloveTokenizer", "IMAConfig", "IMAModel"]
