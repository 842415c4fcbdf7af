"""python evaluate_depths.py --model PATH --dataset DATA ...; see --help."""

from ima.cli import run_command

if __name__ == "__main__":
    run_command("evaluate")
