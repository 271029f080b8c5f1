// Deciding a turn from the keyboard.
import { element } from "../dom.js";
import { bindKeys } from "../keys.js";

const ANSWER_KEYS = ["a", "b", "c", "d", "e"];
const READING_MS = 1000;
const DECIDED_AT = "smellsort:decided-at";
let isTouched = false;
const form = document.getElementById("verdict");
const boxes = [...form.querySelectorAll("[name=code_keys]")];
const takeButtons = [...document.querySelectorAll("[data-take]")];
const search = document.getElementById("code-search");
const press = (id) => document.getElementById(id)?.click();

form.addEventListener("submit", () => sessionStorage.setItem(DECIDED_AT, Date.now()));
form.addEventListener("input", () => (isTouched = true));
form.addEventListener("change", ({ target }) => {
  const rivals = boxes.filter((box) => box !== target && box.dataset.question === target.dataset.question);
  if (target.checked && target.dataset.question) for (const rival of rivals) rival.checked = false;
});

function tickOnly(keys) {
  isTouched = true;
  for (const box of boxes) box.checked = keys.includes(box.value);
}

function send(_, { target, repeat }) {
  // A key that is held down or pressed twice must not decide the turn that follows.
  const isUnread = !isTouched && Date.now() - sessionStorage.getItem(DECIDED_AT) < READING_MS;
  if (!repeat && !isUnread) (target.form ?? form).requestSubmit();
}

function findCode() {
  search.hidden = false;
  search.focus();
}

function filterCodes() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const { parentElement: label } of boxes) {
    const name = label.querySelector("bdi").textContent.toLowerCase();
    label.hidden = !words.every((word) => name.includes(word));
  }
}

search.addEventListener("input", filterCodes);
search.addEventListener("keydown", (event) => {
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter" && search.value.trim()) boxes.find((box) => !box.parentElement.hidden)?.click();
  search.value = "";
  filterCodes();
  search.blur();
});

takeButtons.forEach((button, place) => {
  if (ANSWER_KEYS[place]) button.append(element("kbd", { "aria-hidden": "true" }, ANSWER_KEYS[place]));
  button.addEventListener("click", () => {
    tickOnly(button.closest("[data-answer]").dataset.answer.split(" "));
    button.blur();
  });
});

const showKeys = bindKeys([
  { keys: [..."123456789"], shown: "1–9", does: "Tick or untick a code", run: (key) => boxes[key - 1]?.click() },
  { keys: ["/"], does: "Find a code by its name: Enter ticks or unticks the first match", run: findCode },
  { keys: ANSWER_KEYS, shown: "a–e", does: "Take a rater's answer", run: (key) => takeButtons[ANSWER_KEYS.indexOf(key)]?.click() },
  { keys: ["0"], does: "No smell", run: () => tickOnly(boxes.filter((box) => box.checked && box.dataset.question).map((box) => box.value)) },
  { keys: ["r"], does: "Write the reason", run: () => form.elements.reason.focus() },
  { keys: ["m"], does: "Write a comment", run: () => document.querySelector("#discussion textarea").focus() },
  { keys: ["Enter"], does: "Save the verdict and go on", run: send },
  { keys: ["Ctrl+Enter"], does: "Send the verdict or the comment while typing", whileTyping: true, run: send },
  { keys: ["Escape"], does: "Stop typing", whileTyping: true, run: () => document.activeElement.blur() },
  { keys: ["h"], does: "Show a file's history", run: () => press("files") },
  { keys: ["j"], does: "Next turn, without deciding", run: () => press("next") },
  { keys: ["k"], does: "Previous turn", run: () => press("previous") },
  { keys: ["u"], does: "Back to the turn just decided", run: () => press("decided") },
]);
document.getElementById("keys").addEventListener("click", showKeys);

// htmx gives the focus back to the emptied field, where the keys would type.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "discussion") target.querySelector(":focus")?.blur();
});
