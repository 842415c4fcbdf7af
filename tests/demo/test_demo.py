import html
import os
import re
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from ima import load, read_document
from ima.answering.asking import ask
from ima.demo.examples import EXAMPLES
from ima.demo.panels import answers_html
from ima.demo.readings import read_book, readings_html
from ima.inference.checkpoints import save_checkpoint
from tests.samples import ROOT, error_of, new_model, ready_fc

pytestmark = pytest.mark.usefixtures("hub")

MARKUP = "Ann <img src=x onerror=window.ran=1> **bold** ${window.ran=1} {{value}} $$x$$ is big"

NAMES = ["Ann", "Una", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo"]
TWENTY_SENTENCES = "Anyone who works in Finance can approve invoices.\nNo one who is away can approve invoices.\n"
TWENTY_SENTENCES += "\n".join(
    f"{name} works in {'Sales' if name == 'Una' else 'Finance'}. {name} is {'away' if name == 'Cleo' else 'tall'}."
    for name in NAMES
)

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


# Each visible text whose contrast with what lies behind it is under 4.5.
_FAINT_TEXT = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const luminance = colours => {
    for (const colour of ["white", ...colours]) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255)
      .map(v => v < 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = one => one ? [...behind(one.parentElement), getComputedStyle(one).backgroundColor] : [];
  return [...document.body.querySelectorAll("*")]
    .filter(one => one.checkVisibility({opacityProperty: true}))
    .filter(one => [...one.childNodes].some(node => node.nodeType === 3 && node.data.trim()))
    .filter(one => {
      const ratio = luminance(behind(one)) / luminance([...behind(one), getComputedStyle(one).color]);
      return Math.max(ratio, 1 / ratio) < 4.5;
    }).map(one => one.textContent);
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The address, the process and the folder of its second model."""
    pytest.importorskip("gradio")
    save_checkpoint(*new_model(), model := tmp_path_factory.mktemp("demo") / "paper")
    command = [sys.executable, "-m", "ima", "demo", "--model", model]
    environment = {**os.environ, "GRADIO_SERVER_NAME": "127.0.0.2", "HF_HUB_OFFLINE": "1"}
    process = subprocess.Popen(command, cwd=model.parent, env=environment, stdout=subprocess.PIPE, text=True)
    yield process.stdout.readline().strip(), process, model
    process.send_signal(signal.SIGTERM)
    process.communicate()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH; on Debian, apt-get install chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        with_bars = ["--hide-scrollbars"]
        browser = playwright.chromium.launch(
            executable_path=chromium, args=_CHROMIUM_FLAGS, ignore_default_args=with_bars
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser, server):
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    page.set_default_timeout(60_000)
    page.goto(server[0])
    yield page
    page.close()


def ask_on(page, question):
    """The panels of the first question."""
    page.get_by_role("button", name="Ask").click()
    page.get_by_role("heading", name=question).wait_for()
    return page.locator(".panels").first.locator(".panel").all()


def choose(page, name):
    page.get_by_label("Example").click()
    page.get_by_role("option", name=name).click()


def wait_for_form(page, *values):
    """The menu, the rules, the table and the questions."""
    from playwright.sync_api import expect

    for label, value in zip(("Example", "Facts and rules", "Table of facts", "Questions"), values, strict=True):
        expect(page.get_by_label(label)).to_have_value(value, timeout=30_000)


def pick(page, name):
    choose(page, name)
    page.locator("#readings").get_by_text(EXAMPLES[name].theory.splitlines()[0], exact=True).wait_for()
    return ask_on(page, EXAMPLES[name].questions.splitlines()[0])


@pytest.mark.slow
def test_the_readmes_rule_book_pasted_into_a_browser(page):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    rules, question = re.search(r'rules = """(.*?)""".*?ima.ask\(rules, "(.*?)"', readme, re.DOTALL).groups()
    page.get_by_label("Facts and rules").fill(rules)
    page.get_by_label("Questions").fill(f"{question}\nOf of the?\nCan Cleo approve claim 7?")
    page.locator("#readings").get_by_text("if X is on leave and Y is a claim, then X cannot approve Y").wait_for()
    assert page.locator("#readings li").count() == len(read_document(rules).sentences)
    assert ask_on(page, question)[0].locator(".matches").inner_text() == "Ann"
    assert page.locator(".panel:first-child .verdict").all_inner_texts() == ["Ann", "no answer", "false"]
    assert "an exception overrides it" in page.locator(".panels").last.inner_text()
    assert "takes only plain English" in page.locator(".refusal").inner_text()

    assert page.evaluate(_FAINT_TEXT) == []
    page.evaluate("document.body.classList.add('dark')")
    page.wait_for_function(f"() => !({_FAINT_TEXT})().length")  # colours fade in

    page.get_by_label("Facts and rules").fill(rules.replace("$320", "$520"))
    page.get_by_role("heading", name=question).wait_for(state="detached")
    assert "(it is $520)" in ask_on(page, question)[0].inner_text()


@pytest.mark.slow
def test_examples_logics_tables_and_markup_in_a_browser(page, server):
    _, process, model = server
    sockets = psutil.Process(process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert page.evaluate("window.gradio_config.analytics_enabled") is False

    theory, questions, *_ = EXAMPLES["Animals and relations"]
    book, paper_model, prover = pick(page, "Animals and relations")
    assert [panel.locator(".verdict").inner_text() for panel in (book, prover)] == ["true", "true"]
    assert all("[3] If something chases the mouse" in panel.inner_text() for panel in (book, prover))
    attention = zip(*ask(theory, questions.splitlines()[0], *load(model), strict=False)[0].attention, strict=True)
    assert paper_model.locator(".weight").all_inner_texts() == [f"{w:.2f}" for row in attention for w in row]

    page.get_by_role("radio", name="open").check()
    page.locator(".panel").first.wait_for(state="detached")
    ask_on(page, questions.splitlines()[0])
    assert page.locator(".panel:first-child .verdict").all_inner_texts() == ["true", "unknown"]
    assert pick(page, "Facts from a table")[0].locator(".matches").inner_text() == "A-1"

    page.get_by_label("Table of facts").fill("")
    page.get_by_label("Facts and rules").fill(f"Bob is big.\n{MARKUP}")
    page.get_by_label("Example").click()
    page.get_by_label("Questions").click()  # leaves the menu without choosing
    page.get_by_label("Questions").fill(MARKUP)
    assert "${window.ran=1} {{value}}" in ask_on(page, MARKUP)[1].inner_text()
    page.locator("#readings").get_by_text("${window.ran=1} {{value}}").first.wait_for()
    assert page.get_by_label("Facts and rules").input_value().endswith(MARKUP)
    assert page.locator(":is(#answers, #readings) :is(img, strong, .katex)").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.slow
def test_twenty_readings_scroll_and_cover_nothing_on_a_desktop_or_a_phone(page):
    page.get_by_label("Facts and rules").fill(TWENTY_SENTENCES)
    page.get_by_label("Questions").fill("Is Ann tall?")
    readings, last = page.locator("#readings"), page.locator("#readings li").nth(19)
    last.wait_for()
    attention = ask_on(page, "Is Ann tall?")[1].locator(".attention")
    is_on_top = """one => {
      one.scrollIntoView({block: "center"});
      const box = one.getBoundingClientRect();
      return one.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    }"""
    for width in (1200, 360):
        page.set_viewport_size({"width": width, "height": 800})
        for part in page.get_by_label("Questions"), page.get_by_role("button", name="Ask"), page.locator(".question"):
            assert part.evaluate(is_on_top)
        assert last.evaluate(is_on_top) and readings.evaluate("one => one.scrollTop") > 0
        assert readings.evaluate("one => one.offsetWidth - one.clientWidth") >= 10  # its scroll bar
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert attention.evaluate("one => one.offsetHeight - one.clientHeight") >= 10


@pytest.mark.slow
def test_the_users_text_outlives_examples_and_reloads(page):
    name = "Facts from a table"
    rules, questions, _, table = EXAMPLES[name]
    choose(page, name)
    wait_for_form(page, name, rules, table, questions)
    page.get_by_label("Facts and rules").fill(MARKUP)
    wait_for_form(page, "Your text 1", MARKUP, "", questions)
    page.get_by_label("Table of facts").press_sequentially("id,age")
    page.reload()
    wait_for_form(page, "Your text 1", MARKUP, "id,age", questions)

    choose(page, name)
    wait_for_form(page, name, rules, table, questions)
    page.get_by_label("Facts and rules").fill(amended := rules.replace("$50", "$60"))
    wait_for_form(page, "Your text 2", amended, table, questions)
    choose(page, "Your text 1")
    wait_for_form(page, "Your text 1", MARKUP, "id,age", questions)
    assert sorted(page.evaluate("Object.keys(localStorage)")) == ["Your text 1", "Your text 2"]


def test_a_who_answer_leads_with_the_names_each_over_its_own_proof():
    page = answers_html(
        {}, TWENTY_SENTENCES, "Who cannot approve invoices?\nWho works in Sales?\nWho is away and tall?"
    )
    assert re.findall('class="verdict (.*?)">(.*?)<', page) == [
        ("matches", one) for one in ("Cleo, Una", "Una", "none")
    ]
    cleo, una, stated = re.findall('<div class="match">(.*?)</div>', page)
    assert cleo.startswith("<h5>Cleo</h5>") and "No one who is away" in cleo and "Una" not in cleo
    assert una.startswith("<h5>Una</h5>") and "Missing: Una works in Finance." in una and "Cleo" not in una
    assert "Una works in Sales. <span>Stated." in stated


@pytest.mark.parametrize(
    ("facts", "table", "names"),
    [
        ("Ann works in Finance. Vik is in Sales. Vik is a member of Legal. Vik reports to Cy.", "", ["Cy", "Vik"]),
        ("", "name,works in,manager\nAnn,Finance,Cy\nVik,Sales,Ann", ["Cy", "Vik"]),
    ],
)
def test_who_cannot_lists_people_and_no_departments(facts, table, names):
    book, _ = read_book(f"Anyone who works in Finance can approve invoices. {facts}", table, "closed")
    assert book.ask("Who cannot approve invoices?", strict=True)[0].matches == names


@pytest.mark.parametrize("name", ["ima-glove-ga", "ima-wm", "ima-fc"])
def test_a_network_does_not_answer_a_question_that_asks_for_names(name):
    model, questions = load(name), ["Who is big?", "which people are big", "What is Bob?"]
    for answer in ask("Bob is big.", questions, *model, strict=False):
        assert (answer.answer, str(answer)) == (None, f"{answer.question}  unread")
        assert "not a yes-or-no question" in answer.warnings[0]
    panel = answers_html({name: model}, "Bob is big.", "Who is big?").split("<section")[2]
    assert ">no answer<" in panel and "P(true)" not in panel and "<table" not in panel


def test_a_warned_answer_is_withheld_and_a_networks_is_called_a_guess():
    page = answers_html({"ima-wm": load("ima-wm")}, "Bob is big.", "Rex is not big.")
    book, network = page.split("<section")[1:3]
    assert ">withheld<" in book and "never mentions &quot;Rex&quot;" in book
    assert '"verdict guess">a guess: true<' in network


def test_the_models_still_answer_where_the_prover_cannot_read():
    page = answers_html({"<m>": new_model()}, f"Bob is smart.\n{MARKUP}", "Bob is smart.\nBob is big.")
    model = page.split("<section")[2]
    assert "P(true)" in model and "outside the model&#x27;s vocabulary" in model and html.escape(MARKUP) in model
    assert page.count("prover gives no second opinion") == 1
    assert "<img" not in page and "<m>" not in page


def test_ima_wm_shows_its_evidence_as_text():
    theory = f"Bob is big.\nIf someone is big then they are red.\n{MARKUP}\nAnn is kind."
    page = answers_html({"ima-wm": load("ima-wm")}, theory, "Bob is red.\nAnn is not kind.\nIt is.")
    proved, refuted, unread = (panel for panel in page.split("<section") if "<h4>ima-wm</h4>" in panel)
    assert "P(true)" in proved and "[2] If someone is big then they are red. <span>So “red” holds of Bob." in proved
    assert "verdict false" in refuted and "[4] Ann is kind." in refuted
    assert "no answer" in unread and "P(true)" not in unread
    marked = answers_html({"ima-wm": load("ima-wm")}, "Bob is big <!-- --> <b>.", "Bob is big.")
    assert "<img" not in page and "&lt;b&gt;" in marked.split("<section")[2] and "<!--" not in marked


def test_each_withheld_answer_has_its_reasons_and_other_panels_link_to_them():
    theory = "Una is a cook. Most cooks are tired. Tired people nap."
    assert answers_html({}, theory, "Is Una tired?\nDoes Una nap?").count("was left out") == 2
    page = answers_html({}, "Bob is big.", "Rex is big.\nRex is not big.")
    assert (page.count("never mentions"), page.count('href="#warning-1"')) == (2, 2)


def test_a_false_answer_has_its_near_misses():
    theory = "Anyone who has a blue pass can enter. Anne has a blue pass. Ann has a red pass. Bob is tall."
    page = answers_html({}, theory, "Can Ann enter?")
    assert "Missing: Ann has a blue pass." in page
    assert re.findall("near miss: it says that (.*?),", page) == ["Anne has a blue pass", "Ann has a red pass"]


def test_another_checkpoints_reasons_are_in_english(tmp_path):
    save_checkpoint(*ready_fc(), tmp_path)
    page = answers_html({"own": load(tmp_path)}, *EXAMPLES["A chain with a negation"][:2])
    assert "So “smart” holds of Bob." in page and "Missing: “not rough” holds of Anne." in page


@pytest.mark.parametrize(
    ("table", "logic", "message"),
    [
        ("a,b\n1,2,3", "closed", "line 2"),
        ("[1,", "closed", "not valid JSON"),
        ("name,age\nUna,3", "open", "closed world"),
    ],
)
def test_a_bad_table_gets_a_notice(table, logic, message):
    assert message in readings_html("Una is big.", table, logic)
    assert message in answers_html({}, "Una is big.", "Is Una big?", logic, table)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_read_without_a_fault(name):
    theory, questions, logic, table = EXAMPLES[name]
    book, check = read_book(theory, table, logic)
    answers = book.ask(questions.splitlines(), strict=True)
    assert check.ok and not answers.warnings and [answer.answer for answer in answers[:2]] == [True, False]


def test_a_bad_model_gets_one_line(tmp_path, capsys):
    pytest.importorskip("gradio")
    assert f"--model {tmp_path}: no checkpoint here" in error_of(capsys, "demo", "--model", tmp_path)


def test_a_busy_port_gets_one_line(tmp_path, monkeypatch, capsys):
    pytest.importorskip("gradio")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "another --port" in error_of(capsys, "demo", "--port", busy.getsockname()[1])


def test_without_gradio_the_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert "`demo` extra" in error_of(capsys, "demo")
