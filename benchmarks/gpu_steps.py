"""A whole short run in bf16 of a RoBERTa-Large with random weights. It needs a GPU, but no network or data files."""

import tempfile
from pathlib import Path

import torch
from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

import ima
from deduction.errors import InputError
from ima.commands.process import as_a_command
from ima.data.generating import GenerateOptions, json_lines
from ima.inference.devices import uses_gpu
from ima.training.run import Run

LARGE = {"hidden_size": 1024, "intermediate_size": 4096, "num_hidden_layers": 24, "num_attention_heads": 16}


def train_random_roberta(folder: Path, sizes: dict[str, int], steps: int) -> Run:
    lines = list(json_lines(GenerateOptions.of({"depth": 2, "questions": 64})))
    (rows := folder / "rows.jsonl").write_text("".join(lines), encoding="utf-8")
    tokenizer = RobertaTokenizer(model_max_length=512).train_new_from_iterator(lines, 1000, show_progress=False)
    tokenizer.save_pretrained(start := folder / "roberta")
    config = RobertaConfig(**sizes, vocab_size=len(tokenizer), max_position_embeddings=514)
    RobertaForMaskedLM(config).save_pretrained(start)
    options = {"max_steps": steps, "validations": 1, "mixed_precision": "bf16"}
    return ima.train(model=start, dataset=rows, validation=rows, output_dir=folder / "run", **options)


def main() -> None:
    with as_a_command(), tempfile.TemporaryDirectory() as folder:
        if not (uses_gpu() and torch.cuda.is_available()):
            raise InputError(
                f"torch {torch.__version__} sees no CUDA GPU, so nothing was checked; run this where it does"
            )
        record = train_random_roberta(Path(folder), LARGE, steps=20).record
        print(
            f"{record['steps']} steps of {record['parameters']:,} parameters on {torch.cuda.get_device_name()}: "
            f"{record['progress']['seconds']:.1f} s, at most {torch.cuda.max_memory_allocated() / 2**20:,.0f} MB"
        )


if __name__ == "__main__":
    main()
