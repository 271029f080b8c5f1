// Starts the reader, and connects the keys, the pointer and the clock to it.
import { pageData } from "../dom.js";
import { bindKeys } from "../keys.js";
import { Reader, togglePrompts } from "./reader.js";

const IDLE_AFTER_MS = 120_000;
// The scrolling that comes with picking a turn must not pick another.
const PICK_HOLDS_MS = 300;

const byId = (id) => document.getElementById(id);
const setup = pageData("reader-setup");
const reader = new Reader(setup);

const inSession = (binding) => ({ ...binding, run: (...args) => reader.sheet && binding.run(...args) });
const turnAt = (step) => reader.sheet.data.turns[reader.sheet.data.turns.indexOf(reader.sheet.turn) + step];
const digits = setup.codes.slice(0, 9).map((_, index) => String(index + 1));

const moving = [
  { keys: ["j", "k"], does: "Next or previous turn", run: (key) => reader.goToTurn(turnAt(key === "j" ? 1 : -1)) },
  { keys: ["g", "G"], does: "First or last turn", run: (key) => reader.goToTurn(reader.sheet.data.turns.at(key === "g" ? 0 : -1)) },
  { keys: ["J", "K"], does: "Next or previous step, message or selected line. A new mark points at the step", run: (key) => reader.cursor.move(key === "J" ? 1 : -1) },
  { keys: ["o"], does: "Open or close the step", run: () => reader.cursor.toggle() },
  { keys: ["v"], does: "Select a line of the step or message; again, the next line too", run: () => reader.cursor.selectLine() },
  { keys: ["h"], does: "Show the file's history", run: () => reader.showFileHistory() },
  { keys: ["i"], does: "Show the standing instructions", run: () => reader.transcript.showInstructions() },
];
const coding = [
  { keys: digits, shown: `1–${digits.length}`, does: "Put a code on the turn, add the selection or step to its evidence, or take it off", run: (key) => reader.marking.toggleCode(setup.codes[key - 1].key) },
  { keys: ["/"], does: "Find a code by its name", run: () => reader.inspector.findCode() },
  { keys: ["n"], does: "Write a note on the mark, or a remark on the turn", run: () => reader.inspector.focusNote() },
  { keys: ["x"], does: "No code fits: describe the fault", run: () => reader.marking.addNote() },
  { keys: ["b"], does: "Show or hide the codebook's rules", run: () => reader.inspector.toggleRules() },
];
const choosing = [{ keys: ["c"], does: "Choose the answer to each question that takes one", run: () => reader.marking.answerQuestions() }];
const noting = [{ keys: ["n"], does: "Note what went wrong on the turn", run: () => reader.marking.addNote() }];
const deciding = [{ keys: ["a", "r"], does: "Accept or reject the suggestion", run: (key) => (key === "a" ? reader.marking.accept() : reader.marking.reject()) }];
const answering = [
  { keys: ["e"], does: "Point at the earlier turn, step or instructions that it goes against", run: () => reader.marking.pointAtEarlierTurn() },
  { keys: ["q"], does: "Make the selected text the mark's quote", run: () => reader.marking.attachSelection({ replacing: true }) },
  { keys: ["Delete", "Backspace"], does: "Remove the mark", run: () => reader.marking.remove() },
  { keys: ["f"], does: "Flag the turn as unsure", run: () => reader.marking.toggleDoubt() },
  { keys: ["d", "D"], does: "Show code as a diff: against its earlier version, or a turn that you pick", run: (key) => (key === "d" ? reader.diffs.toggleOn(reader.sheet.turn) : reader.diffs.compareOn(reader.sheet.turn)) },
  { keys: ["z"], does: "Unfold or fold the turn's long code and tool steps", run: () => reader.transcript.toggleFolds() },
  { keys: ["p"], does: "Widen the list of prompts beside the session", run: togglePrompts },
  { keys: ["Escape"], whileTyping: true, does: "Stop typing, so that the keys work again; or leave the step", run: (_, { target }) => (target.matches("textarea, input") || reader.cursor.back(), byId("session").focus({ preventScroll: true })) },
  { keys: ["Enter"], does: "Submit, and open the next session", run: (_, event) => event.repeat || reader.submit() },
  { keys: ["Ctrl+Enter"], whileTyping: true, does: "The same, from within a note", run: (_, event) => event.repeat || reader.submit() },
  { keys: ["s"], does: "Skip the session, with a reason", run: () => reader.skip() },
  { keys: ["U", "Ctrl+Shift+z"], does: "Redo", run: () => reader.redo() },
];
const showKeys = bindKeys([
  ...[...moving, ...(setup.isOpenCoding ? noting : coding), ...(reader.questions.exclusive.length ? choosing : []), ...(setup.showsSuggestions ? deciding : []), ...answering].map(inSession),
  { keys: ["u", "Ctrl+z"], does: "Undo, or return to the session just submitted", run: () => reader.undo() },
  { keys: ["[", "]"], does: "Previous or next session", run: (key) => reader.step(key === "[" ? -1 : 1) },
]);

const clicks = { keys: showKeys, submit: () => reader.submit(), skip: () => reader.skip(), undo: () => reader.undo(), back: () => reader.step(-1), forward: () => reader.step(1) };
for (const [id, run] of Object.entries(clicks)) byId(id).addEventListener("click", run);

// A click must leave the selection alone, and must not move the focus to where Enter would repeat the click.
byId("content").addEventListener("mousedown", (event) => {
  if (!event.target.closest("button, summary, .outline a")) return;
  event.preventDefault();
  document.activeElement.blur();
});

let isSelecting = false;
byId("session").addEventListener("pointerdown", ({ target }) => {
  const turn = target.closest("article.turn");
  isSelecting = Boolean(turn) && !target.closest("button, summary");
  if (!turn) return;
  reader.pickedAt = performance.now();
  reader.goToTurn(Number(turn.dataset.turn), { scroll: false });
  reader.cursor.set(target.closest(".step"));
});
document.addEventListener("pointerup", () => {
  // The browser settles a click's selection after this event.
  if (isSelecting) setTimeout(() => reader.sheet?.isEditable && reader.marking.attachSelection({ replacing: false }));
  isSelecting = false;
});

let scrolledTo = 0;
addEventListener("scroll", () => {
  const isScrollingDown = scrollY > scrolledTo;
  scrolledTo = scrollY;
  const isBusy = isSelecting || !getSelection().isCollapsed || document.activeElement.matches("textarea") || document.querySelector("dialog");
  if (!reader.sheet || isBusy || performance.now() - reader.pickedAt < PICK_HOLDS_MS) return;
  reader.goToTurn(reader.transcript.turnInView(isScrollingDown), { scroll: false });
}, { passive: true });

// What sticks under the bar, and what is scrolled to, must clear the notices too.
new ResizeObserver(() => document.documentElement.style.setProperty("--notices-height", `${byId("notices").offsetHeight}px`)).observe(byId("notices"));

let activeAt = Date.now();
for (const type of ["keydown", "pointermove", "scroll"]) addEventListener(type, () => (activeAt = Date.now()), { passive: true });
setInterval(() => {
  if (reader.sheet?.isEditable && !document.hidden && Date.now() - activeAt < IDLE_AFTER_MS) reader.sheet.seconds += 1;
}, 1000);

reader.start();
