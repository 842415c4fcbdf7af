import html
import os
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from ima import load
from ima.asking import ask
from ima.demo.examples import EXAMPLES
from ima.demo.panels import answers_html
from ima.ready import ready_checkpoint
from tests.samples import error_of, new_model

MARKUP = "<img src=x onerror=window.ran=1> **bold** ${window.ran=1} {{value}} $$x$$ is big"

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def browser_page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH; on Debian, apt-get install chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1200, "height": 800})
        page.set_default_timeout(120_000)
        yield page
        browser.close()


@pytest.mark.slow
def test_picking_typing_and_asking_in_a_browser(browser_page, save, tmp_path):
    pytest.importorskip("gradio")
    page, model = browser_page, save()
    command = [sys.executable, "-m", "ima", "demo", "--model", model]
    environment = {**os.environ, "GRADIO_SERVER_NAME": "127.0.0.2"}
    server = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True)
    try:
        url = server.stdout.readline().strip()
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        page.goto(url)
        assert page.evaluate("window.gradio_config.analytics_enabled") is False

        def ask_and_wait(question):
            page.get_by_role("button", name="Ask").click()
            page.get_by_role("heading", name=question).wait_for()
            return page.locator(".panels").first.locator(".panel").all()

        theory, questions = EXAMPLES["Animals and relations"]
        page.get_by_label("Example").click()
        page.get_by_role("option", name="Animals and relations").click()
        page.wait_for_function("text => document.querySelector('textarea').value === text", arg=theory)
        ready, paper_model, prover = ask_and_wait(question := questions.splitlines()[0])
        assert [panel.locator(".verdict").inner_text() for panel in (ready, prover)] == ["true", "true"]
        assert all("[3] If something chases the mouse" in panel.inner_text() for panel in (ready, prover))
        attention = zip(*ask(theory, question, *load(model))[0].attention, strict=True)
        assert paper_model.locator(".weight").all_inner_texts() == [f"{w:.2f}" for row in attention for w in row]

        page.get_by_label("Facts and rules").fill(f"Bob is big.\n{MARKUP}")
        page.get_by_label("Questions").fill(MARKUP)
        assert MARKUP in ask_and_wait(MARKUP)[1].inner_text()
        assert page.locator("#answers :is(img, strong, .katex)").count() == 0
        assert page.evaluate("window.ran") is None
    finally:
        server.send_signal(signal.SIGTERM)
        server.communicate()


def test_the_models_still_answer_where_the_prover_cannot_read():
    page = answers_html({"<m>": new_model()}, f"Bob is smart.\n{MARKUP}", "Bob is smart.")
    model, prover = page.split("<section")[1:]
    assert "P(true)" in model and "outside the model&#x27;s vocabulary" in model and html.escape(MARKUP) in model
    assert "cannot read this" in prover
    assert "<img" not in page and "<m>" not in page


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_ready_model_reads_each_example(name):
    theory, questions = EXAMPLES[name]
    assert [answer.answer for answer in ask(theory, questions.splitlines(), *ready_checkpoint())] == [True, False]


def test_a_busy_port_gets_one_line(tmp_path, monkeypatch, capsys):
    pytest.importorskip("gradio")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "another --port" in error_of(capsys, "demo", "--port", busy.getsockname()[1])


def test_without_gradio_the_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert "`demo` extra" in error_of(capsys, "demo")
