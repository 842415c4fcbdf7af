"""What a score on a dataset means: shortcut baselines, duplicates, and labels against the prover."""

from ima.audit.report import audit_dataset

__all__ = ["audit_dataset"]
