"""The grammar of every logic, as a chain of classes that each add rules to the one before.

chart, amounts, names, determiners, nouns, restrictions, complements, predicates, frames, clauses, sentences.
What each choice costs is in `words/costs.toml`.
"""
