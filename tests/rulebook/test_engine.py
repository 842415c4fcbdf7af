"""The engine against clingo, and `ask` against `prove`."""

from decimal import Decimal
from itertools import islice, product
from random import Random

import pytest

import ima
from benchmarks.fact_tables import facts, program
from deduction.logic import datalog as solver
from deduction.logic.clauses import IMPLIED
from deduction.logic.datalog import Solver
from deduction.logic.formulas import MENTIONED, claim, every, negation
from deduction.logic.quantities import exactly
from deduction.logical_form import Comparison, Implication, Variable
from deduction.prover import prove
from deduction.ruletaker_style import generate_problem
from rulebook.proofs import Proofs
from rulebook.theory import Program

clingo = pytest.importorskip("clingo")

NAMES, VARIABLES = "abc", [Variable(name) for name in "WXYZ"]
VERBS = {"p": 1, "q": 2, "r": 2, "s": 1, "t": 2, "u": 1}


def written(literal):
    verb, terms = literal.atom.verb, (literal.atom.subject, *literal.atom.object)
    return f"{verb}({','.join(terms)})"


def random_program(rng, stratified):
    """Forms and the same for clingo, with joins, recursion, numbers, negated groups and exceptions."""
    order = list(VERBS)
    forms = [Implication((), (claim(MENTIONED, name),)) for name in NAMES]
    lines = [f"thing({name})." for name in NAMES]

    def atom(verbs, terms):
        verb = rng.choice(verbs)
        return claim(verb, *rng.choices(terms, k=VERBS[verb]))

    for name in NAMES:
        size = rng.randrange(4)
        forms.append(Implication((), (claim("size #", name, exactly(Decimal(size))),)))
        lines.append(f"size({name},{size}).")
    for fact in (atom(order[:4], NAMES) for _ in range(8)):
        forms.append(Implication((), (fact,)))
        lines.append(f"{written(fact)}.")
    for number in range(8):
        level, denies = rng.randrange(1, len(order)), rng.random() < 0.2
        lower = order[:level] if stratified else order
        body = [atom(lower if denies else order[: level + 1], [*VARIABLES, "a"]) for _ in range(rng.randint(1, 3))]
        bound = sorted({term for one in body for term in (one.atom.subject, *one.atom.object)})
        head, conditions, texts = atom([order[level]], bound), list(body), list(map(written, body))
        if rng.random() < 0.5:
            group = [atom(lower, [*bound, Variable("V")]) for _ in range(2)]
            conditions.append(negation(every(*group, claim(MENTIONED, Variable("V")))))
            texts.append(f"not g{number}({','.join(bound)})")
            lines.append(
                f"{texts[-1][4:]} :- {', '.join([*map(written, group), *(f'thing({one})' for one in bound)])}."
            )
        if rng.random() < 0.3:
            sign, limit = rng.choice(["<", "<=", ">", ">="]), rng.randrange(4)
            conditions += [
                claim("size #", bound[0], Variable("N")),
                Comparison(Variable("N"), sign, exactly(Decimal(limit))),
            ]
            texts += [f"size({bound[0]},N)", f"N {sign} {limit}"]
        forms.append(Implication(tuple(conditions), (head.negated() if denies else head,)))
        exception = f"no_{written(head)}"
        lines.append(
            f"{exception if denies else written(head)} :- {', '.join(texts + [f'not {exception}'] * (not denies))}."
        )
    return forms, "\n".join(lines)


@pytest.mark.parametrize(("stratified", "wide"), [(True, 64), (False, 64), (False, 0)])
def test_the_engine_agrees_with_clingo(stratified, wide, monkeypatch):
    monkeypatch.setattr(solver, "_WIDE", wide)
    seen = set()
    for seed in range(150):
        forms, text = random_program(Random(seed), stratified)
        control, program = clingo.Control(["0", "--warn=none"]), Program(exceptions=True)
        control.add(text)
        control.ground()
        with control.solve(yield_=True) as found:
            models = [set(map(str, model.symbols(atoms=True))) for model in found]
        program.add(forms, 0)
        shared = Solver([program.index])
        for verb, size in VERBS.items():
            for terms in product(NAMES, repeat=size):
                value = shared.value((verb, *terms))
                assert value is Solver([program.index]).value((verb, *terms))
                assert value is not None or not stratified
                assert value is None or all((written(claim(verb, *terms)) in model) is value for model in models), text
                seen.add(value)
    assert seen == ({True, False} if stratified else {True, False, None})


def test_the_grammar_and_datalog_agree_with_the_parser_and_the_prover():
    """`deduction.prover` shares no reader or engine with `ask`."""
    for problem in (generate_problem(3, "test", index) for index in range(40)):
        questions = [question.text for question in problem.questions]
        asked = ima.ask(problem.context, questions, exceptions=False, strict=False)
        assert [one.answer for one in asked] == [one.answer for one in prove(problem.context, questions)]


def test_prove_never_hands_over_to_the_grammar():
    theory = "Pip is big. Pip is heavy. Big things are fast. Heavy things are not fast."
    assert ima.prove(theory, "Pip is fast.")[0].status == "contradictory"
    [answer] = ima.prove("Ann is a senior manager.", "Ann is a manager.")
    assert answer.answer is False and "never mentions" in answer.warnings[0]


def test_a_false_answer_is_explained_without_a_search_of_the_whole_table(monkeypatch):
    book = ima.RuleBook(" ".join(program()[0][:4]), list(islice(facts(20_000), 20_000)))
    monkeypatch.setattr(solver, "MAX_STEPS", 3_000)
    [answer] = book.ask("Can p114 view f106?")
    assert (answer.answer, answer.missing) == (False, ("p114 oversees p100",))


def test_a_deep_chain_needs_no_recursion_and_too_much_work_is_refused(monkeypatch):
    rows = [(f"n{at}", "feeds", f"n{at + 1}") for at in range(1500)] + [("n0", "is", "live")]
    book = ima.RuleBook("If something that is live feeds a thing, that thing is live.", rows)
    [answer] = book.ask("Is n1500 live?")
    assert (answer.answer, answer.depth, len(answer.proof)) == (True, 1500, 3001)
    monkeypatch.setattr(solver, "MAX_STEPS", 1000)
    with pytest.raises(ima.InputError, match="over 1,000 matches"):
        book.ask("Is n1500 live?")


def test_a_hopeless_join_is_refused_before_it_is_made(monkeypatch):
    book = ima.RuleBook("Every cook knows every cook.", [(f"p{at}", "is a", "cook") for at in range(2000)])
    made, conclude = [], Solver._conclude
    monkeypatch.setattr(Solver, "_conclude", lambda *own: made.append(conclude(*own)))
    with pytest.raises(ima.InputError, match="over 2,000,000 matches"):
        book.ask("Who knows anyone?")
    assert len(made) < solver.MAX_STEPS / 10


@pytest.mark.parametrize("seed", range(3))
def test_a_transitive_rule_agrees_with_clingo_whatever_else_it_tests(seed):
    rng, (X, Y, Z) = Random(seed), VARIABLES[1:]
    tests = {f"{verb}({term})": claim(verb, term) for verb in "su" for term in (X, Y, Z)}
    tests |= {f"not s({term})": claim("s", term).negated() for term in (X, Y, Z)}
    tests |= {f"{left} != {right}": Comparison(left, "!=", right) for left, right in ((X, Y), (X, Z))}
    for _ in range(40):
        known = [claim("r", *rng.choices("abcdef", k=2)) for _ in range(7)]
        known += [claim(verb, name) for verb in "su" for name in rng.sample("abcdef", 4)]
        chosen = rng.sample(sorted(tests), rng.randrange(4))
        rule = Implication((claim("r", X, Y), claim("r", Y, Z), *map(tests.get, chosen)), (claim("r", X, Z),))
        control, program = clingo.Control(["--warn=none"]), Program(exceptions=True)
        control.add(f"r(X,Z) :- {', '.join(['r(X,Y), r(Y,Z)', *chosen])}. {'. '.join(map(written, known))}.")
        control.ground()
        with control.solve(yield_=True) as found:
            atoms = next(iter(found)).symbols(atoms=True)
            pairs = {("r", *map(str, atom.arguments)) for atom in atoms if atom.name == "r"}
        program.add([rule, *(Implication((), (fact,)) for fact in known)], 0)
        for start, end in product((None, "a", "b"), repeat=2):
            expected = {row for row in pairs if start in (None, row[1]) and end in (None, row[2])}
            assert set(Solver([program.index]).lookup(("r", start, end))) == expected


def test_a_verb_with_many_definitions_is_worked_out_once_with_the_same_answers(monkeypatch):
    for seed in range(40):
        program = Program(exceptions=True)
        program.add(random_program(Random(seed), stratified=False)[0], IMPLIED)
        goals = [(verb, *terms) for verb, size in VERBS.items() for terms in product([*NAMES, None], repeat=size)]
        found = []
        for limit in (10**6, 2):
            monkeypatch.setattr(solver, "_WIDE", 0)
            monkeypatch.setattr(solver, "_MOST_DEFINITIONS", limit)
            shared = Solver([program.index])
            found.append([{row: shared.values[row] for row in shared.lookup(goal)} for goal in goals])
        assert found[0] == found[1]


def test_many_nouns_and_many_names_do_not_multiply(monkeypatch):
    nouns = ["".join(letters) + "k" for letters in product("bdfg", "aiou", "lmnrt")]
    text = " ".join(f"Ann has a {noun}." for noun in nouns) + " Anyone who has something is rich."
    book = ima.RuleBook(text, [(f"p{at}", "is", "tall") for at in range(500)])
    monkeypatch.setattr(solver, "MAX_STEPS", 40_000)
    assert len(book.ask("Who is not rich?", strict=False)[0].matches) >= 500


def chain(size, verb):
    return [(f"p{at}", verb, f"p{at + 1}") for at in range(size)]


def test_a_transitive_rule_needs_few_matches_for_each_fact(monkeypatch):
    book = ima.RuleBook(
        "If someone oversees a person, they oversee everyone that person oversees.", chain(300, "oversees")
    )
    monkeypatch.setattr(solver, "MAX_STEPS", 20 * 300)
    asked = ["Does p0 oversee p300?", "Does p300 oversee p0?", "Who oversees p300?", "Who does p0 oversee?"]
    yes, no, above, below = book.ask(asked)
    assert (yes.answer, no.answer, len(above.matches), len(below.matches)) == (True, False, 300, 300)
    assert {step.line for step in yes.proof if step.sentence is None} == set(range(1, 301))


def test_a_denied_link_of_a_transitive_rule_is_a_contradiction():
    text = "If someone oversees a person, they oversee everyone that person oversees. "
    text += "Ann oversees Bo. Bo oversees Cy. Cy oversees Di. Bo does not oversee Cy."
    assert "contradictory" in ima.ask(text, "Does Ann oversee Di?")[0].warnings[0]


def test_the_proof_of_a_match_is_written_when_it_is_read(monkeypatch):
    book, written_steps, write = ima.RuleBook(" ".join(program()[0][:2]), chain(300, "manages")), [], Proofs._step
    monkeypatch.setattr(Proofs, "_step", lambda *given: written_steps.append(1) or write(*given))
    [answer] = book.ask("Who oversees p300?")
    assert (len(answer.matches), answer.depth) == (300, 300) and len(written_steps) < 10 * 300
    monkeypatch.setattr(solver, "MAX_STEPS", 20 * 300)
    assert len(book.ask("Who does not oversee p150?")[0].matches) == 151
    assert len(answer.proofs["p0"]) == 600 and answer.proofs["p299"][-1].concludes == "p299 oversees p300"


def test_a_sentence_past_the_limit_is_refused_before_any_is_parsed(monkeypatch):
    monkeypatch.setattr("rulebook.english.reader.parses", None)
    with pytest.raises(ima.InputError, match="over the limit of 200"):
        ima.RuleBook("Ann is big. Bob is " + "very " * 250 + "big.")
