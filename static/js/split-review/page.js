import { request } from "../api.js";
import { toast } from "../dialogs.js";
import { element, pageData } from "../dom.js";
import { bindKeys } from "../keys.js";
import { mergedUp, moved, rejected, sessionOf, splitAt } from "./partition.js";

const COLOURS = 4;
const stored = pageData("split");
const cards = [...document.querySelectorAll(".split-turn")];
const { url, next } = document.getElementById("controls").dataset;
const history = [];
let sessions = stored.sessions;
let turn = Math.min(Number(location.hash.match(/^#turn-([1-9]\d*)$/)?.[1] ?? 1), cards.length);
let saving = null;

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const isEdited = () => !same(sessions, stored.sessions);
const nameOf = (index) => (index < 0 ? "Not coding" : `Session ${index + 1}`);

function edit(changed) {
  if (saving || same(changed, sessions)) return;
  history.push(sessions);
  sessions = changed;
  render();
}

function undo() {
  sessions = history.pop() ?? sessions;
  render();
}

function choose(number) {
  turn = Math.max(1, Math.min(cards.length, number));
  render();
}

function step(by) {
  choose(turn + by);
  cards[turn - 1].focus({ preventScroll: true });
  cards[turn - 1].scrollIntoView({ block: "nearest" });
}

async function save() {
  if (saving) return;
  saving = request("PUT", url, { sessions, revision: stored.revision, turn_count: stored.turn_count });
  try {
    Object.assign(stored, await saving);
    location.assign(next);
  } catch (error) {
    toast(`Not saved. ${error.message}`);
    saving = null;
  }
}

const decisions = [
  { keys: ["Enter"], does: "Save and go on", run: (_, event) => event?.repeat || save(), style: "primary" },
  { keys: ["."], does: "Skip", run: () => location.assign(next) },
];
const edits = [
  { keys: ["n"], does: "Move to a new session", run: () => edit(moved(sessions, [turn], sessions.length)) },
  { keys: ["x"], does: "Mark as not coding", run: () => edit(moved(sessions, [turn], -1)) },
  { keys: ["s"], does: "Split its session here", run: () => edit(splitAt(sessions, turn)) },
  { keys: ["m"], does: "Merge its session with the one above", run: () => edit(mergedUp(sessions, turn)) },
  { keys: ["r"], does: "Reject its session", run: () => edit(rejected(sessions, turn)) },
  { keys: ["u", "Ctrl+z"], does: "Undo", run: undo },
  { keys: ["o"], does: "Show or hide its full text", run: () => cards[turn - 1].classList.toggle("whole") },
];
const steps = [
  { keys: ["j"], does: "Next turn", run: () => step(1) },
  { keys: ["k"], does: "Previous turn", run: () => step(-1) },
];
const moveTo = (key) => edit(moved(sessions, [turn], key - 1));

function button({ keys: [key], does, run, style = "small" }) {
  // Focus goes back to the turn, or Enter would press this button again instead of saving.
  const onclick = () => {
    run(key);
    cards[turn - 1].focus({ preventScroll: true });
  };
  const cap = !(Number(key) > 9) && element("kbd", {}, key);
  return element("button", { class: `button ${style}`, type: "button", onclick }, does, cap);
}

function summaryLine(turns, index) {
  const name = element("strong", { "data-colour": index >= 0 && index % COLOURS }, nameOf(index));
  return element("li", {}, name, `: turn${turns.length > 1 ? "s" : ""} ${turns.join(", ")}`);
}

function render() {
  const outside = [];
  cards.forEach((card, place) => {
    const index = sessionOf(sessions, place + 1);
    delete card.dataset.colour;
    if (index < 0) outside.push(place + 1);
    else card.dataset.colour = index % COLOURS;
    card.ariaCurrent = place + 1 === turn ? "true" : null;
    card.querySelector(".split-label").textContent = nameOf(index);
  });
  const lines = [...sessions.map(summaryLine), ...(outside.length ? [summaryLine(outside, -1)] : [])];
  if (isEdited()) lines.push(element("li", {}, element("span", { class: "badge warning" }, "Not saved yet")));
  const moves = sessions.map((_, index) => ({ keys: [String(index + 1)], does: `Move to session ${index + 1}`, run: moveTo }));
  document.getElementById("summary").replaceChildren(...lines);
  document.getElementById("chosen").textContent = `Turn ${turn}`;
  document.getElementById("edits").replaceChildren(...[...steps, ...moves, ...edits].map(button));
}

bindKeys([...steps, { keys: [..."123456789"], shown: "1–9", does: "Move to that session", run: moveTo }, ...edits, ...decisions]);
document.getElementById("decisions").append(...decisions.map((decision) => button({ style: "", ...decision })));
cards.forEach((card, place) => card.addEventListener("click", () => choose(place + 1)));
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
render();
