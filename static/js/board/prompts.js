// The board's two questions: choose from a list by typing, and write a text. Each resolves to null if it is dismissed.

import { element } from "../dom.js";
import { folded, storable } from "./text.js";

/** Shows a dialog, and resolves as soon as `answer` is called or it is dismissed, so that no key press is missed. */
function open(dialog, title, wire) {
  return new Promise((resolve) => {
    const finish = (value) => {
      dialog.close();
      resolve(value);
    };
    dialog.querySelector("h2").textContent = title;
    dialog.oncancel = () => finish(null);
    dialog.querySelector("[data-dismiss]").onclick = () => finish(null);
    dialog.showModal();
    wire(finish);
  });
}

export function write(title, { value = "", long = false, most = 200, required = true } = {}) {
  const dialog = document.getElementById("board-write");
  const [line, lines] = [dialog.querySelector("input"), dialog.querySelector("textarea")];
  const field = Object.assign(long ? lines : line, { value, maxLength: most });
  line.hidden = long;
  lines.hidden = !long;
  return open(dialog, title, (answer) => {
    const submit = (event) => {
      event.preventDefault();
      if (storable(field.value) || !required) answer(storable(field.value));
    };
    dialog.querySelector("form").onsubmit = submit;
    lines.onkeydown = (event) => {
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
    };
    field.focus();
    field.select();
  });
}

/** `options` are `{label, name, hint}` and whatever the caller adds. With `canCreate` the answer may be `{create}`. */
export function choose(title, options, { canCreate = false } = {}) {
  const dialog = document.getElementById("board-choose");
  const [input, list] = [dialog.querySelector("input"), dialog.querySelector("ul")];
  return open(dialog, title, (answer) => {
    let found, at;
    const mark = (index) => {
      list.children[at]?.setAttribute("aria-selected", "false");
      at = (index + found.length) % (found.length || 1);
      list.children[at]?.setAttribute("aria-selected", "true");
      list.children[at]?.scrollIntoView({ block: "nearest" });
      input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    };
    input.oninput = () => {
      found = matches(options, storable(input.value), canCreate);
      list.replaceChildren(...found.map((option, index) => optionNode(option, index, answer)));
      mark(0);
    };
    input.onkeydown = (event) => {
      if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
      event.preventDefault();
      if (event.key !== "Enter") mark(at + (event.key === "ArrowDown" ? 1 : -1));
      else if (found.length) answer((event.shiftKey && found.find((option) => option.create)) || found[at]);
    };
    input.value = "";
    input.placeholder = canCreate ? "Type the name of a pile, or a new name" : "Type to narrow the list";
    input.oninput();
    input.focus();
  });
}

/** An exact name first, then names that start with what is typed, then those that hold all of its words. */
function matches(options, typed, canCreate) {
  const wanted = folded(typed);
  const rank = ({ label, name = label }) => (folded(name) === wanted ? 0 : folded(name).startsWith(wanted) ? 1 : 2);
  const found = options
    .filter(({ label }) => wanted.split(/\s+/).every((word) => folded(label).includes(word)))
    .sort((one, other) => rank(one) - rank(other));
  const isNew = canCreate && typed && !found.some((option) => rank(option) === 0);
  return isNew ? [...found, { label: `New pile “${typed}”`, hint: "Shift+Enter", create: typed }] : found;
}

function optionNode(option, index, answer) {
  const parts = [element("span", {}, option.label), element("small", {}, option.hint ?? "")];
  return element("li", { id: `board-option-${index}`, role: "option", onclick: () => answer(option) }, parts);
}
