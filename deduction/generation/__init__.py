"""The generators, and what they share. `twins`, `ruletaker_style` and `pararule_plus` stand one folder up."""
