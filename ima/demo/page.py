"""The demo's form, and its server on this computer's own address."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from deduction.errors import InputError
from ima.checkpoints import load
from ima.demo.examples import EXAMPLES
from ima.demo.panels import STYLE, answers_html
from ima.ready import ready_checkpoint

log = logging.getLogger(__name__)

HOST = "127.0.0.1"
DEFAULT_RUN = Path("runs", "ima-glove-ga")  # where `train.py` with no flags leaves its model


def load_models(paths: Sequence[str]) -> dict[str, tuple[Any, Any]]:
    """The ready IMA-FC, then each checkpoint, under the titles of their panels."""
    if not paths and (DEFAULT_RUN / "config.json").is_file():
        paths = [str(DEFAULT_RUN)]
    names = [Path(path).name or path for path in paths]
    titles = names if len(set(names)) == len(names) else paths
    return {"IMA-FC": ready_checkpoint(), **{title: load(path) for title, path in zip(titles, paths, strict=True)}}


def build_page(models: Mapping[str, tuple[Any, Any]]) -> Any:
    first = next(iter(EXAMPLES))
    with gr.Blocks(title="Reasoning over English", analytics_enabled=False, fill_width=True) as page:
        gr.Markdown("## Does it follow?\nWhatever cannot be derived from the facts and rules counts as false.")
        with gr.Row():
            theory = gr.Textbox(EXAMPLES[first][0], label="Facts and rules", lines=8)
            with gr.Column():
                example = gr.Dropdown(list(EXAMPLES), value=first, label="Example", filterable=False)
                questions = gr.Textbox(EXAMPLES[first][1], label="Questions, one a line", lines=2)
                button = gr.Button("Ask", variant="primary")
        answers = gr.HTML(elem_id="answers", padding=False)
        if len(models) == 1:
            gr.Markdown("For an attention map, run `ima train` and then `ima demo --model runs/ima-glove-ga`.")
        example.input(lambda name: (*EXAMPLES[name], ""), example, [theory, questions, answers])
        # One request at a time, since the models and their tokenizers are shared.
        button.click(partial(answers_html, models), [theory, questions], answers, api_name="ask", concurrency_limit=1)
    return page


def start(page: Any, port: int | None) -> str:
    """Serve in the background, and return the URL. The arguments overrule Gradio's environment variables."""
    try:
        _, url, _ = page.launch(
            server_name=HOST,
            server_port=port,
            share=False,
            ssr_mode=False,
            max_file_size=1,  # the page takes no files
            quiet=True,
            prevent_thread_lock=True,
            footer_links=[],
            theme=gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]),
            css=STYLE,
        )
    except OSError:
        raise InputError(f"cannot listen on {HOST}, port {port or '7860 or the next'}; choose another --port") from None
    return url
