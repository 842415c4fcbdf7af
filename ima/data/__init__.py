"""From DATA (a name, a file, a folder, a Hub id or a `datasets.Dataset`) to rows."""

from ima.data.resolving import Data, data_splits, open_data, script_spec

__all__ = ["Data", "data_splits", "open_data", "script_spec"]
