"""The user's own texts, which the browser keeps and the menu lists after the examples.

This runs in the browser, so that a keystroke is saved at once, even while the server is busy or stopped.
"""

import json

from ima.demo.examples import EXAMPLES

# A form is an `Example`'s fields, in order. localStorage has each draft, and sessionStorage the name that a tab shows.
_HANDLERS = """
const OWN = "Your text ", unchanged = {__type__: "update"};
const formOf = name => examples[name] ?? JSON.parse(localStorage.getItem(name));
const drafts = () => Object.keys(localStorage).filter(key => key.startsWith(OWN))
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
    const [ownTheory, ownQuestions, , ownTable] = examples[name];
    if (theory === ownTheory && questions === ownQuestions && table === ownTable) return [unchanged, unchanged];
    name = sessionStorage.shown = OWN + (Number(drafts().at(-1)?.slice(OWN.length) ?? 0) + 1);
  }
  // An example's table goes with its rules. A rule that is only amended still opens with the same words.
  const isLeftOver = table && Object.values(examples).some(([rules, , , ownTable]) =>
    table === ownTable && !rules.split("\\n").some(rule => theory.includes(rule.slice(0, 15))));
  localStorage.setItem(name, JSON.stringify([theory, questions, logic, isLeftOver ? "" : table]));
  if (!(theory + questions + table).trim()) localStorage.removeItem(name);
  return [menu(name), isLeftOver ? "" : unchanged];
}
"""


def script(handler: str) -> str:
    """One of the handlers, as the `js` of a Gradio event."""
    return f"(...values) => {{ const examples = {json.dumps(EXAMPLES)}; {_HANDLERS} return {handler}(...values); }}"
