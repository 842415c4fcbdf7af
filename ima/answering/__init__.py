"""Answers with their evidence: `ask`, `prove` and rule books."""
