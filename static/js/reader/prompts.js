// The questions that the reader asks in a dialog.
import { ask } from "../dialogs.js";
import { element } from "../dom.js";

const SKIP_REASONS = ["I cannot read its language", "It is not about coding", "It is not one task", "It is empty or cut off", "It is offensive or distressing"];

const turnChoices = (transcript, numbers) => numbers.map((number) => [number, `Turn ${number}`, transcript.promptOf(number).slice(0, 120)]);

/** Resolves to one of `numbers`, or to null when dismissed. */
export async function pickTurn(title, transcript, numbers, chosen) {
  return Number(await pick(title, turnChoices(transcript, numbers), chosen)) || null;
}

/** Resolves to the fields that say what a mark offends against, or to null when dismissed. */
export async function pickOffended(transcript, { turns, steps, mark, likelyTurn }) {
  const choices = [
    ...(transcript.hasInstructions ? [["instructions", "The standing instructions"]] : []),
    ...turnChoices(transcript, turns),
    ...steps.map(({ index, title }) => [`step ${index}`, "This turn", title]),
    [0, "None"],
  ];
  const step = mark.earlier_step ?? (mark.earlier_turn || likelyTurn ? null : (steps.findLast((each) => each.isNotable) ?? steps.at(-1))?.index);
  const likely = mark.against_instructions ? "instructions" : step != null ? `step ${step}` : (mark.earlier_turn ?? likelyTurn ?? "instructions");
  const value = await pick(choices.length > turns.length + 1 ? "What does it go against?" : "Which earlier turn does it go against?", choices, likely);
  if (value === null) return null;
  return { earlier_turn: Number(value) || null, earlier_step: value.startsWith("step") ? Number(value.slice(5)) : null, against_instructions: value === "instructions" };
}

/** Resolves to the key of the chosen code, or to null when dismissed. */
export async function pickAnswer(title, codes, given) {
  const choices = codes.map(({ name }, index) => [index + 1, String(index + 1), name]);
  const chosen = Math.max(codes.findIndex(({ key }) => key === given), 0) + 1;
  return codes[(await pick(title, choices, chosen)) - 1]?.key ?? null;
}

/** Each choice is `[value, name, detail]`. Digits and j or k choose, Enter confirms. */
async function pick(title, choices, chosen) {
  const choice = ([value, name, detail]) => element("label", {}, element("input", { type: "radio", name: "turn", value, checked: value === chosen, autofocus: value === chosen, required: true }), element("strong", {}, name), detail && element("bdi", {}, detail));
  const list = element("div", { class: "choices turn-choices", role: "radiogroup", "aria-label": title }, choices.map(choice));
  let digits = "";
  list.addEventListener("keydown", ({ key, target }) => {
    const inputs = [...list.querySelectorAll("input")];
    let input = inputs[inputs.indexOf(target) + { j: 1, k: -1 }[key]];
    if (key === "i") input = inputs.find(({ value }) => value === "instructions");
    if (/^\d$/.test(key)) {
      digits = inputs.some(({ value }) => value.startsWith(digits + key)) ? digits + key : key;
      input = inputs.find(({ value }) => value === digits);
    }
    input?.focus();
    input?.click();
  });
  const help = element("p", { class: "help" }, "Type a number, or move with j and k. Enter confirms.");
  const form = await ask(title, [list, help], "Choose");
  return form && form.get("turn");
}

export async function askSkipReason() {
  const choice = (reason, index) => element("label", {}, element("input", { type: "radio", name: "reason", value: reason, checked: !index }), reason);
  const own = element("label", { class: "field" }, "Or another reason", element("input", { name: "own", maxlength: 500, autocomplete: "off" }));
  const presets = element("div", { class: "choices" }, SKIP_REASONS.map(choice));
  // Typing in the list of presets starts a reason of one's own.
  presets.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => /^\S$/u.test(key) && !ctrlKey && !metaKey && own.control.focus());
  own.addEventListener("input", () => presets.querySelectorAll("input").forEach((radio, index) => (radio.checked = !index && !own.control.value)));
  const form = await ask("Why do you skip this session?", [presets, own], "Skip");
  return form && (form.get("own").trim() || form.get("reason"));
}
