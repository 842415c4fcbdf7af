"""What each table of accuracies trains on and tests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from ima.experiments.presets import generated
from ima.experiments.presets.sources import Source, Sources


@dataclass(frozen=True)
class Training:
    name: str
    sources: tuple[Source, ...]
    # Trained on but not validated on: a shortcut solves PARARULE-Plus, which would hide a model that learns nothing.
    additions: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Grid:
    title: str
    trainings: Sequence[Training]
    tests: dict[str, Source]
    keeps_sentence_order: bool = False
    notes: tuple[str, ...] = ()


RULETAKER_STYLE = Source("ruletaker-style", generated.mixed_depths)
PARARULE_PLUS_SAMPLE = Source("pararule-plus-sample", generated.pararule_plus_sample)
_NATLANG = Source("pararules:NatLang")
# Each column's official set, and the depths of the generated theories that can stand in for it.
TABLE4_SETS = {
    "D=1": ("depth-1", range(1, 2)),
    "D=2": ("depth-2", range(2, 3)),
    "D=3": ("depth-3", range(3, 4)),
    "D≤3": ("depth-3ext", range(4)),
    "D≤3+NatLang": ("depth-3ext-NatLang", None),
    "D≤5": ("depth-5", range(5, 6)),
    "D≤5+NatLang": ("NatLang", None),
}


def _span(depths: range) -> str:
    return f"{depths[0]}" if len(depths) == 1 else f"{depths[0]}-{depths[-1]}"


def _by_question_depth(official_prefix: str, depths: range, official: bool) -> Source:
    if official:
        return Source(official_prefix + _span(depths))
    return Source(f"ruletaker-style-questions-{_span(depths)}", partial(generated.with_question_depths, depths))


def _table4(sources: Sources) -> Grid:
    def test(official_set: str, depths: range | None) -> Source:
        if sources.reads_official or depths is None:
            return Source(f"pararules:{official_set}")
        return Source(f"ruletaker-style-theories-{_span(depths)}", partial(generated.with_theory_depths, depths))

    training = Training("All depths", (RULETAKER_STYLE if sources.generates else Source("pararules:all_with_ext"),))
    tests = {name: test(*sets) for name, sets in TABLE4_SETS.items()}
    return Grid("Table 4: every model, trained on all depths", [training], tests)


def _table5(sources: Sources) -> Grid:
    sets = {"Simplified": Source("conceptrules_v1:simplified"), "Full": Source("conceptrules_v1:full")}
    if sources.generates:
        orders = {"Ordered": generated.in_chain_order, "Shuffled": generated.in_random_order}
        sets = {name: Source(f"ruletaker-style-{name.lower()}", generator) for name, generator in orders.items()}
    note = (
        "Ordered and Shuffled hold the same problems. Ordered has the facts, then the rules in the order in which "
        "they fire, then those that never do. The paper's figures are for CONCEPTRULES V1 simplified (Ordered) "
        "and full (Shuffled), which also differ in their entities and relations."
    )
    trainings, notes = (
        [Training(name, (source,)) for name, source in sets.items()],
        (note,) if sources.generates else (),
    )
    return Grid("Table 5: sentence order", trainings, sets, keeps_sentence_order=True, notes=notes)


def _table6(sources: Sources) -> Grid:
    at = partial(_by_question_depth, "conceptrules_v2:full_depth", official=not sources.generates)
    single = [range(depth, depth + 1) for depth in (1, 2, 3)]
    return Grid(
        "Table 6: training and testing at different depths",
        [Training(_model_name(depths), (at(depths),)) for depths in (*single, range(2), range(3), range(4))],
        {f"Depth={depths[0]}": at(depths) for depths in single},
    )


def _model_name(depths: range) -> str:
    return "Mod" + "".join(map(str, depths))


def _shallow_training(title: str, sources: Sources, additions: tuple[Source, ...]) -> Grid:
    at = partial(_by_question_depth, "pararules:qdep")

    def training(depths: range, *natlang: Source) -> Training:
        name = _model_name(depths) + ("Nat" if natlang else "") + ("+PPT" if additions else "")
        return Training(name, (at(depths, not sources.generates), *natlang), additions)

    tests = {f"Depth={depth}": at(range(depth, depth + 1), sources.reads_official) for depth in range(6)}
    trainings = [training(range(3)), training(range(4)), training(range(4), _NATLANG), training(range(6))]
    return Grid(title, trainings, {**tests, "NatLang": _NATLANG})


def _table7(sources: Sources) -> Grid:
    return _shallow_training("Table 7: training on shallow questions", sources, ())


def _table8(sources: Sources) -> Grid:
    pararule_plus = PARARULE_PLUS_SAMPLE if sources.generates else Source("pararule_plus_official:all")
    return _shallow_training("Table 8: Table 7 with PARARULE-Plus (PPT) added to training", sources, (pararule_plus,))


GRIDS = {"table4": _table4, "table5": _table5, "table6": _table6, "table7": _table7, "table8": _table8}
