"""The grammar, as a chain of classes that each add rules to the one before.

chart, amounts, names, nouns, restrictions, predicates, frames, sentences
"""
