"""Classical constructions, added to the grammar of `rulebook.english`, and the formulas that its trees then mean.

What the logical words join is not taken apart: "owns a red boat" is one property, known by its words.
"""
