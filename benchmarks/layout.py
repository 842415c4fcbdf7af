"""The share of `ima.predict`'s CPU time that the layout step takes, on the first contexts of each dataset."""

import argparse
import time
import timeit
from collections.abc import Callable
from functools import partial
from itertools import islice

import ima
from ima.data import open_data
from ima.data.table import QuestionTable
from ima.families.registry import choose_model
from ima.inference.encoding import make_encoder


def seconds(work: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", metavar="DATA", nargs="+")
    parser.add_argument("--contexts", type=int, default=250)
    args = parser.parse_args()
    for name in args.datasets:
        problems = list(islice(open_data(name).problems(), args.contexts))
        table = QuestionTable.from_problems(problems)
        pairs = list(zip(*[(one.context, asked.text) for one in problems for asked in one.questions], strict=True))
        choice = choose_model("ima-glove-ga")
        recipe = choice.recipe("quick")
        untrained = choice.build(table, recipe, choice.settings(recipe, {}), "none")
        for title, (model, tokenizer) in (("ima-fc", ima.load("ima-fc")), ("ima-glove-ga", untrained)):
            encode = partial(make_encoder, model, tokenizer, table)
            step = seconds(encode, 20) - seconds(partial(encode, layout=False), 20)
            whole = seconds(partial(ima.predict, model, tokenizer, *pairs), 3)
            print(f"{name}  {title}: {step * 1e3:.1f} of {whole * 1e3:.0f} ms, {step / whole:.1%}")


if __name__ == "__main__":
    main()
