// The questions that the reader asks in a dialog.
import { ask } from "../dialogs.js";
import { element } from "../dom.js";

const SKIP_REASONS = ["I cannot read its language", "It is not about coding", "It is not one task", "It is empty or cut off", "It is offensive or distressing"];

/** Resolves to one of `numbers`, to 0 for `noneLabel`, or to null when dismissed. Digits and j or k choose, Enter confirms. */
export async function pickTurn(title, transcript, numbers, chosen, noneLabel = null) {
  const choice = (value, ...label) => element("label", {}, element("input", { type: "radio", name: "turn", value, checked: value === chosen, autofocus: value === chosen, required: true }), ...label);
  const choices = numbers.map((number) => choice(number, element("strong", {}, `Turn ${number}`), element("bdi", {}, transcript.promptOf(number).slice(0, 120))));
  const list = element("div", { class: "choices turn-choices", role: "radiogroup", "aria-label": title }, choices, noneLabel && choice(0, noneLabel));
  let digits = "";
  list.addEventListener("keydown", ({ key, target }) => {
    const inputs = [...list.querySelectorAll("input")];
    let input = inputs[inputs.indexOf(target) + { j: 1, k: -1 }[key]];
    if (/^\d$/.test(key)) {
      digits = inputs.some(({ value }) => value.startsWith(digits + key)) ? digits + key : key;
      input = inputs.find(({ value }) => value === digits);
    }
    input?.focus();
    input?.click();
  });
  const help = element("p", { class: "help" }, "Type a turn's number, or move with j and k. Enter confirms.");
  const form = await ask(title, [list, help], "Choose");
  return form && Number(form.get("turn"));
}

export async function askSkipReason() {
  const choice = (reason, index) => element("label", {}, element("input", { type: "radio", name: "reason", value: reason, checked: !index }), reason);
  const own = element("label", { class: "field" }, "Or another reason", element("input", { name: "own", maxlength: 500, autocomplete: "off" }));
  const form = await ask("Why do you skip this session?", [element("div", { class: "choices" }, SKIP_REASONS.map(choice)), own], "Skip");
  return form && (form.get("own").trim() || form.get("reason"));
}
