"""The demo's form, and its server on this computer's own address."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from deduction.errors import InputError
from deduction.logic import LOGICS, Logic
from ima.demo.examples import EXAMPLES, Example, script
from ima.demo.panels import answers_html
from ima.demo.readings import readings_html
from ima.demo.style import CSS, THEME
from ima.inference.checkpoints import load

HOST = "127.0.0.1"
DEFAULT_RUN = Path("runs", "ima-glove-ga")  # where `train.py` with no flags leaves its model
_LOGICS = 'Closed: what cannot be derived is false. Open: it is unknown. Classical adds "or" and contraposition.'
_TABLE = "Optional: CSV, JSON, or cells from a spreadsheet, with a header"
_FONTS = {"font": ["system-ui", "sans-serif"], "font_mono": ["ui-monospace", "monospace"]}
_QUIETLY = {"show_progress": "hidden", "api_visibility": "private"}


def load_models(paths: Sequence[str], trust_remote_code: bool = False) -> dict[str, tuple[Any, Any]]:
    """Each checkpoint, under the title of its panel."""
    if not paths and (DEFAULT_RUN / "config.json").is_file():
        paths = [str(DEFAULT_RUN)]
    names = [Path(path).name or path for path in paths]
    models = {}
    for title, path in zip(names if len(set(names)) == len(names) else paths, paths, strict=True):
        try:
            models[title] = load(path, trust_remote_code=trust_remote_code)
        except InputError as error:
            raise InputError(f"--model {error}") from None
    return models


def build_page(models: Mapping[str, tuple[Any, Any]], logic: Logic = "closed") -> Any:
    first = next(name for name, example in EXAMPLES.items() if (example.logic == "closed") == (logic == "closed"))
    opening = EXAMPLES[first]._replace(logic=logic)
    with gr.Blocks(title="Reasoning over English", analytics_enabled=False, fill_width=True) as page:
        gr.Markdown("## Write a rule book, and ask it")
        with gr.Row():
            with gr.Column():
                menu = gr.Dropdown(list(EXAMPLES), value=first, label="Example, or a text of yours", filterable=False)
                theory = gr.Textbox(opening.theory, label="Facts and rules", lines=8, max_lines=20)
                table = gr.Textbox(opening.table, label="Table of facts", placeholder=_TABLE, lines=2, max_lines=8)
            with gr.Column():
                gr.Markdown("### How each sentence was read")
                opening_html = readings_html(opening.theory, opening.table, logic)
                readings = gr.HTML(opening_html, elem_id="readings", padding=False)
        with gr.Row():
            questions = gr.Textbox(opening.questions, label="Questions, one a line", lines=3, min_width=280)
            chosen = gr.Radio(list(LOGICS), value=logic, label="Logic", info=_LOGICS)
        button = gr.Button("Ask", variant="primary")
        answers = gr.HTML(elem_id="answers", padding=False)
        if not models:
            gr.Markdown("For networks' answers and evidence, start with `ima demo --model ima-wm ima-glove-ga`.")

        form, asked = [theory, questions, chosen, table], gr.State()  # `asked` is the form that the answers are for

        def answer(*fields: Any) -> tuple[str, Any]:
            return answers_html(models, *fields), fields

        def follow(last: Any, *fields: Any) -> tuple[str, Any]:
            now = Example(*fields)
            return readings_html(now.theory, now.table, now.logic), gr.skip() if last == fields else ""

        # One request at a time and in order, since the models are shared, and an edit must clear an answer under way.
        in_turn = {"concurrency_limit": 1, "concurrency_id": "models"}
        button.click(answer, form, [answers, asked], api_name="ask", **in_turn)
        edits = [field.change for field in form]
        gr.on(edits, follow, [asked, *form], [readings, answers], trigger_mode="always_last", **_QUIETLY, **in_turn)

        menu.select(None, menu, form, js=script("pick"))
        gr.on(edits, None, form, [menu, table], js=script("keep"), trigger_mode="multiple")
        page.load(None, menu, [menu, *form], js=script("restore"))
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
            theme=gr.themes.Default(primary_hue="blue", **_FONTS).set(**THEME),
            css=CSS,
        )
    except OSError:
        raise InputError(f"cannot listen on {HOST}, port {port or '7860 or the next'}; choose another --port") from None
    return url
