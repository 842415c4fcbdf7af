"""The menu of rule books: the examples, and after them the user's own texts, which the browser keeps."""

import json
from typing import NamedTuple

from deduction.logic import Logic


class Example(NamedTuple):
    theory: str
    questions: str  # one a line
    logic: Logic = "closed"
    table: str = ""


EXAMPLES = {
    "A number and an exception": Example(
        "A member can borrow any book that their library owns if the member is at least 16 years old.\n"
        "No one who has an unpaid fine can borrow a book.\n"
        "Maria, Tom and Lena are members. Their library is Eastside.\nEastside owns Emma. Emma is a book.\n"
        "Maria is 34. Tom is 15. Lena is 52.\nLena has an unpaid fine.",
        "Who can borrow Emma?\nCan Tom borrow Emma?\nCan Lena borrow Emma?",
    ),
    "Facts from a table": Example(
        "An order ships free if its total is at least $50.\nNo order that is oversized ships free.",
        "Which orders ship free?\nDoes A-2 ship free?",
        table="order_id,total,oversized\nA-1,$72.50,no\nA-2,$49.99,no\nA-3,$180,yes",
    ),
    "A chain with a negation": Example(
        "Bob is young.\nAnne is young.\nAnne is rough.\nAll young people are smart.\n"
        "If someone is smart and not rough then they are kind.\nKind people are quiet.",
        "Bob is quiet.\nAnne is quiet.",
    ),
    "Animals and relations": Example(
        "The cat chases the mouse.\nThe mouse is green.\nIf something chases the mouse then it is big.\n"
        "If something is big then it sees the dog.\nIf the cat sees the dog then the dog is cold.",
        "The dog is cold.\nThe mouse is big.",
    ),
    "Reasoning by cases": Example(
        "Ann is a doctor or a nurse.\nAll doctors are trained.\nAll nurses are trained.\nBob is not trained.",
        "Ann is trained.\nBob is a nurse.\nAnn is a doctor.",
        "classical",
    ),
}

# This runs in the browser, so that a keystroke is saved at once, even while the server is busy or stopped.
# A form is an `Example`'s fields, in order. localStorage has each draft, and sessionStorage the name that a tab shows.
_HANDLERS = """
const DRAFT = "Your text ", unchanged = {__type__: "update"};
const formOf = name => examples[name] ?? JSON.parse(localStorage.getItem(name));
const drafts = () => Object.keys(localStorage).filter(key => key.startsWith(DRAFT))
  .sort((a, b) => a.localeCompare(b, "en", {numeric: true}));
const names = shown => [...new Set([...Object.keys(examples), ...drafts(), shown])];
const menu = value => ({...unchanged, value, choices: names(value).map(name => [name, name])});

function pick(name) {
  sessionStorage.shown = name;
  return formOf(name) ?? ["", "", "closed", ""];
}

function restore(opening) {
  window.isRestored = true;
  const name = sessionStorage.shown ??= opening;
  return name === opening ? [menu(name), ...Array(4).fill(unchanged)] : [menu(name), ...pick(name)];
}

function keep(theory, questions, logic, table) {
  if (!window.isRestored) return [unchanged, unchanged];  // the opening example must not overwrite a draft
  let name = sessionStorage.shown;
  if (name in examples) {  // an edited example becomes a new draft, so that no earlier one is overwritten
    const [rules, asked, , facts] = examples[name];
    if (theory === rules && questions === asked && table === facts) return [unchanged, unchanged];
    name = sessionStorage.shown = DRAFT + (Number(drafts().at(-1)?.slice(DRAFT.length) ?? 0) + 1);
  }
  // An example's table goes with its rules. A rule that is only amended still opens with the same words.
  const isLeftOver = table && Object.values(examples).some(([rules, , , facts]) =>
    table === facts && !rules.split("\\n").some(rule => theory.includes(rule.slice(0, 15))));
  localStorage.setItem(name, JSON.stringify([theory, questions, logic, isLeftOver ? "" : table]));
  if (!(theory + questions + table).trim()) localStorage.removeItem(name);
  return [menu(name), isLeftOver ? "" : unchanged];
}
"""


def script(handler: str) -> str:
    """One of the handlers, as the `js` of a Gradio event."""
    return f"(...values) => {{ const examples = {json.dumps(EXAMPLES)}; {_HANDLERS} return {handler}(...values); }}"
