// Starts the board, for one person's sort or for the experts' shared draft.

import { toast } from "../dialogs.js";
import { pageData } from "../dom.js";
import { bindKeys } from "../keys.js";
import { boardCommands } from "./commands.js";
import { ContextPanel } from "./context.js";
import { Declined, Editor } from "./editing.js";
import { Finder } from "./finding.js";
import { History } from "./history.js";
import { UNSORTED } from "./layout.js";
import { listenToClicks, listenToDrags } from "./pointer.js";
import { Selection } from "./selection.js";
import { Status } from "./status.js";
import { Store } from "./store.js";
import { counted } from "./text.js";
import { View } from "./view.js";

const PATIENCE_MS = 8000;

const root = document.getElementById("board");
const { key, urls, rules, cards, state } = pageData("board-data");

const store = new Store({ key, url: urls.state, state, indicator: root.querySelector("[data-saving]") });
const history = new History(store);
const view = new View(root, cards);
const selection = new Selection(view);
const status = new Status(root, store, cards.length);
const announce = (text) => status.announce(text);
const cardUrl = (kind, number) => urls[kind].replace(/\/0\/(\w+\/)$/, `/${number}/$1`);
const redraw = () => selection.across(draw);
const editor = new Editor({ store, history, selection, view, rules, announce });
const finder = new Finder({ root, view, selection, redraw, cardUrl });
const context = new ContextPanel({ root, selection, cardUrl });
const parts = { root, editor, selection, history, finder, context, view, rules, change, announce };
const commands = boardCommands(parts);
const showKeys = bindKeys(commands.filter(({ keys }) => keys.length).map((each) => ({ ...each, run: () => attempt(each.run) })));
let unsorted;

function draw() {
  unsorted = view.draw(store.layout).get(UNSORTED).length;
  status.showProgress(unsorted);
}

async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    announce(error.message);
  }
  root.querySelector("[data-command=undo]").disabled = !history.canUndo;
  root.querySelector("[data-command=redo]").disabled = !history.canRedo;
}

function change(action) {
  return store.locked ? announce(store.locked) : attempt(action);
}

function onButton(event) {
  const id = event.target.closest("[data-command]")?.dataset.command;
  if (!id) return;
  selection.refocus();
  attempt(id === "keys" ? showKeys : commands.find((command) => command.id === id).run);
}

/** Tab stops at each pile's list, and brings the cursor along, so that keys act where the focus is. */
function onFocus({ target }) {
  const zone = target.matches(".pile-cards:focus-visible") && target.closest(".pile");
  if (zone && zone !== selection.zone) selection.enter(zone, { focus: false });
}

/** A page that reads the board must wait until the server has all of it. */
async function whenSaved(event, proceed) {
  event.preventDefault();
  if (await store.isSavedWithin(PATIENCE_MS)) proceed();
  else toast("Some changes have not reached the server yet. Try again when the board says Saved.", "warning");
}

function submit(button) {
  if (unsorted) {
    selection.enter(view.zone(UNSORTED));
    return toast(`${counted(unsorted, "card")} still unsorted. Put each in a pile, put it aside or discard it.`, "warning");
  }
  button.form.elements.revision.value = store.revision;
  button.form.requestSubmit(button);
}

draw();
status.showState(state);
selection.enter(root.querySelector(".sort-card")?.closest(".pile") ?? view.zone(UNSORTED));
store.addEventListener("change", redraw);
selection.addEventListener("change", () => {
  root.querySelector("[data-selected]").textContent = selection.size ? `${selection.size} selected` : "";
});
listenToClicks(parts);
listenToDrags(parts);
root.addEventListener("click", onButton);
root.addEventListener("focusin", onFocus);
for (const link of root.querySelectorAll(".tabs a")) {
  link.addEventListener("click", (event) => store.outbox.pending.length && whenSaved(event, () => location.assign(link.href)));
}
root.querySelector("[data-submit]")?.addEventListener("click", (event) => whenSaved(event, () => submit(event.target)));
