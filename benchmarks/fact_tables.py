"""A rule book over a large table, beside clingo on the same program: python -m benchmarks.fact_tables

Each size runs in a process of its own, so that its peak memory is its own. Times are CPU time.
"""

import argparse
import csv
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from random import Random

RULES = 200
QUESTIONS = 200
_LEVELS = ["".join(letters) + "ic" for letters in islice(product("bdfglmnprst", "aeiou", "bdlmnrt"), RULES)]


def program() -> tuple[list[str], list[str]]:
    """Each rule in English and for clingo: joins, recursion, a number, negation and exceptions, in chains of ten."""
    pairs = [
        ("Anyone who manages someone oversees them.", "oversees(X,Y) :- manages(X,Y)."),
        (
            "If someone manages a person, they oversee everyone that person oversees.",
            "oversees(X,Z) :- manages(X,Y), oversees(Y,Z).",
        ),
        (
            "Anyone who belongs to a team that owns a file can edit that file.",
            "edit(X,F) :- belongs(X,T), team(T), owns(T,F), file(F).",
        ),
        (
            "If someone oversees a person who can edit a file, they can view that file.",
            "view(X,F) :- oversees(X,Y), edit(Y,F), file(F).",
        ),
    ]
    for at, level in enumerate(_LEVELS[: RULES - len(pairs)]):
        before, head = _LEVELS[at - 1], f"{level}(X) :- not barred_{level}(X),"
        if at % 10 == 0:
            pair = f"Anyone whose score is at least {at // 4} is {level}.", f"{head} score(X,S), S >= {at // 4}."
        elif at % 10 == 3:
            pair = f"Anyone who manages someone who is {before} is {level}.", f"{head} manages(X,Y), {before}(Y)."
        elif at % 10 == 6:
            pair = (
                f"Anyone who is {before} is {level} unless they are suspended.",
                f"{head} {before}(X), not suspended(X).",
            )
        elif at % 10 == 9:
            pair = f"No one whose score is over 95 is {before}.", f"barred_{before}(X) :- score(X,S), S > 95."
        else:
            pair = (
                f"Anyone who is {before} and belongs to a team is {level}.",
                f"{head} {before}(X), belongs(X,T), team(T).",
            )
        pairs.append(pair)
    return [english for english, _ in pairs], [logic for _, logic in pairs]


def facts(count: int) -> Iterator[tuple[str, str, str]]:
    """For each person a manager, a team, a score and a file, in departments of a hundred."""
    rng = Random(0)
    for person in range(count):
        name, team, place = f"p{person}", f"t{person // 10}", person % 100
        yield from [(team, "is a", "team")] * (person % 10 == 0) + [(name, "is suspended", "")] * (person % 17 == 0)
        yield from [(f"p{person - place + (place - 1) // 3}", "manages", name)] * bool(place)
        yield from ((name, "belongs to", team), (name, "score", str(rng.randrange(100))))
        yield from ((team, "owns", f"f{person}"), (f"f{person}", "is a", "file"))


def questions(people: int) -> Iterator[tuple[str, str]]:
    rng = Random(1)
    for at in range(QUESTIONS):
        base = rng.randrange(people // 100) * 100
        who, other, level = (
            f"p{base + rng.randrange(40)}",
            base + rng.randrange(100),
            _LEVELS[rng.randrange(19) * 10 + 8],
        )
        yield (
            (f"Is {who} {level}?", f"{level}({who})")
            if at % 2
            else (f"Can {who} view f{other}?", f"view({who},f{other})")
        )


def measure(engine: str, size: int) -> dict[str, object]:
    english, logic = program()
    rows = list(islice(facts(size), size))
    asked, times, answers = list(questions(size // 6)), [], []
    with tempfile.TemporaryDirectory() as folder:
        if engine == "clingo":
            import clingo

            lines = (
                f"{value}({subject})." if relation == "is a" else
                f"{relation.removeprefix('is ').split()[0]}({','.join(filter(None, (subject, value)))})."
                for subject, relation, value in rows
            )  # fmt: skip
            (path := Path(folder, "facts.lp")).write_text("\n".join([*logic, *lines]))
            start, control = time.process_time(), clingo.Control(["--warn=none"])
            control.load(str(path))
            control.ground()
            with control.solve(yield_=True) as models:
                model = next(iter(models))
                load = time.process_time() - start
                for _, atom in asked:
                    start = time.process_time()
                    answers.append(model.contains(clingo.parse_term(atom)))
                    times.append(time.process_time() - start)
        else:
            import ima

            with (path := Path(folder, "facts.csv")).open("w", newline="") as file:
                csv.writer(file).writerows([("subject", "relation", "object"), *rows])
            del rows
            start = time.process_time()
            book = ima.RuleBook("\n".join(english), path)
            load = time.process_time() - start
            for question, _ in asked:
                start = time.process_time()
                answers.append(book.ask(question)[0].answer)
                times.append(time.process_time() - start)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"load": load, "memory": memory, "times": sorted(times), "answers": answers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--engine", choices=["RuleBook", "clingo"], help="measure one, and print JSON")
    args = parser.parse_args()
    if args.engine:
        print(json.dumps(measure(args.engine, args.facts[0])))
        return
    print("| Facts | Engine | Load | Peak memory | Question: median | Mean | Slowest | True | Same answers |")
    print("|---:|---|---:|---:|---:|---:|---:|---:|---|")
    for size in args.facts:
        command = [sys.executable, "-m", "benchmarks.fact_tables", "--facts", str(size), "--engine"]
        runs = {engine: json.loads(subprocess.check_output([*command, engine])) for engine in ("RuleBook", "clingo")}
        for engine, run in runs.items():
            times = " | ".join(f"{1000 * of(run['times']):.2f} ms" for of in (statistics.median, statistics.mean, max))
            print(
                f"| {size:,} | {engine} | {run['load']:.1f} s | {run['memory']:,.0f} MB | {times} "
                f"| {sum(map(bool, run['answers']))} of {QUESTIONS} "
                f"| {'yes' if run['answers'] == runs['clingo']['answers'] else 'NO'} |"
            )


if __name__ == "__main__":
    main()
