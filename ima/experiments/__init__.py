"""Studies of several models. `comparison` tells one from the top, and `presets` plans those of the paper."""
