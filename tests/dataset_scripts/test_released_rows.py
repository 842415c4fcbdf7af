"""A stopped run resumes only on the same rows. Never rewrite these digests: add a config."""

import hashlib
import json
from itertools import islice

import pytest

from dataset_scripts import builder_class
from deduction.problem import problem_rows

FACTS = {
    "Big Alan naps in the garden. He is a kind of kind man.": ("big", "kind"),
    "Alan wears a heavy coat, as he is cold and blue.": ("cold", "blue"),
    "Everyone who meets Alan finds him round.": ("round",),
}
RULES = {
    "People who are big and cold end up red.": ("big", "cold", "red"),
    "If someone looks kind, expect them to be round.": ("kind", "round"),
    "People who look nice can't avoid being blue.": ("nice", "blue"),
    "A young teacher who paints fences is usually green.": ("young", "green"),
}

GENERATED = {
    "rich_english:small": "2a41dcf911f4338c",
    "rich_english:large": "2a41dcf911f4338c",
    "rich_english:held_out": "f71d8c496187c0d6",
    "rich_english:wide": "ea535913babaa051",
    "rich_english:wide_held_out": "7aa2ee07888abfe4",
    "rich_english:familiar": "7561f6c7a0facbb3",
    "deep_rules:ruletaker_style": "eb56f1347bd74ed4",
    "deep_rules:ruletaker_style_large": "eb56f1347bd74ed4",
    "deep_rules:depth0": "c3f7b95e4424f83c",
    "deep_rules:depth1": "dde270a2ad75d875",
    "deep_rules:depth2": "aca88d7e03db812e",
    "deep_rules:depth3": "d827a9f2ce5250aa",
    "deep_rules:depth4": "074fb535cafaa046",
    "deep_rules:depth5": "2541d442fe3b89a5",
    "deep_rules:depth10": "4806f18da78d1d3a",
    "deep_rules:depth20": "68bddbb997a254a9",
    "deep_rules:depth50": "974781c0424e2e59",
    "deep_rules:depth100": "bb95596df815cd89",
    "deep_rules:shallow": "a95bdc0c0e828f5b",
    "deep_rules:shallow_open": "26b12a6f9fd2e14c",
    "deep_rules:shallow_everyday": "3228acac98764ccc",
    "deep_rules:drills": "03c872a8db8dd8a5",
    "deep_rules:tiny": "140d0c7c2ecdbec2",
    "deep_rules:tiny_everyday": "73a93e9ae522c5bc",
}
# On the paraphrases above, and on the crowdworkers'.
NATLANG = {
    "all": ("daa28d65285dbcba", "6e55078a0904978f"),
    "held_out": ("96137ca0a4b257e7", "fe3080fca076bc9a"),
    "spliced": ("b56ebd9b63e90c02", "998796346797821d"),
    "spliced_held_out": ("ac003598e69dc09d", "e027448630def414"),
}


def digest(spec, path=None, theories=40):
    """Of every column of the first theories of each split."""
    name, config = spec.split(":")
    builder, found = builder_class(name), hashlib.sha256()
    for split in builder.splits(config, path):
        problems = islice(builder.problems(config, split, path), theories)
        found.update(json.dumps(list(problem_rows(problems, "", builder.named_config(config).targets))).encode())
    return found.hexdigest()[:16]


def write_paraphrases(folder):
    """Each comes under several template ids, so that the held-out split gets both facts and rules."""

    def triples(subject, attributes):
        return " ".join(f'("{subject}" "is" "{attribute}" "+")' for attribute in attributes)

    cells = [("Alan", text, triples("Alan", said)) for text, said in FACTS.items()]
    for text, (*conditions, conclusion) in RULES.items():
        cells.append(("", text, f"(({triples('someone', conditions)}) -> {triples('someone', [conclusion])})"))
    lines = [f"t\ts\t{number}\t{name}\t{text}\t\t\t{form}\n" for number, (name, text, form) in enumerate(cells * 6)]
    (folder / "train-mappings.tsv").write_text("header\n" + "".join(lines))
    return str(folder)


@pytest.mark.parametrize("spec", GENERATED)
def test_a_generated_config_keeps_its_rows(spec):
    assert digest(spec, theories=100 if "wide" in spec else 15) == GENERATED[spec]


@pytest.mark.parametrize("config", NATLANG)
def test_recombined_paraphrases_keep_their_rows(config, tmp_path):
    assert digest(f"natlang_recombined:{config}", write_paraphrases(tmp_path)) == NATLANG[config][0]


@pytest.mark.parametrize("config", NATLANG)
def test_the_real_paraphrases_keep_their_rows(config, public_data):
    assert digest(f"natlang_recombined:{config}", str(public_data / "ruletaker" / "NatLang")) == NATLANG[config][1]
