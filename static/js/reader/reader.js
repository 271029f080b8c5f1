// Moves from session to session, and keeps the page in step with the one that is open.
import { toast } from "../dialogs.js";
import { element } from "../dom.js";
import { showFileHistory } from "../file-history.js";
import { showBar, showNotices, showWaiting } from "./bar.js";
import { Cursor } from "./cursor.js";
import { Diffs } from "./diffs.js";
import { Inspector } from "./inspector.js";
import { Marking } from "./marking.js";
import { askSkipReason } from "./prompts.js";
import { Questions } from "./questions.js";
import { Queue } from "./queue.js";
import { Saving } from "./saving.js";
import { Transcript } from "./transcript.js";

// A second press or click this soon after a submit is the same one, and must not submit the next session unread.
const SETTLE_MS = 400;

const byId = (id) => document.getElementById(id);

export class Reader {
  sheet = null; isSettling = false; earlierRefusals = []; pickedAt = 0;
  #moves = 0; #cameFrom = null;

  constructor(setup) {
    this.setup = setup;
    this.done = setup.done;
    this.questions = new Questions(setup.questions);
    this.inspector = new Inspector(setup, this.questions);
    this.saving = new Saving(setup, { onSaved: (...args) => this.#saved(...args), onRefused: (...args) => this.#refused(...args), onPause: () => showBar(this) });
    this.queue = new Queue(setup, { onTrouble: showWaiting, mustKeep: (sheet) => sheet === this.sheet || this.saving.hasPending(sheet.id) });
  }

  async start() {
    showBar(this);
    if (this.saving.hasPending()) {
      byId("waiting").textContent = "Sending the work that you did before…";
      await this.saving.drained();
      // The counts in the page, and the session in its address, are from before those writes.
      if (!this.earlierRefusals.length) return location.reload();
    }
    const id = Number(new URLSearchParams(location.search).get("session"));
    const loading = id ? this.queue.open(id).catch(() => this.queue.next()) : this.queue.next();
    await this.#moveTo(loading.finally(() => byId("opening")?.remove()));
  }

  step(direction) {
    const id = this.queue.neighbour(this.sheet, direction);
    if (id) this.#moveTo(this.queue.open(id));
  }

  goToTurn(number, { scroll = true } = {}) {
    if (number === undefined) return;
    if (scroll) getSelection().removeAllRanges();
    const hasMoved = number !== this.sheet.turn;
    this.sheet.turn = number;
    if (hasMoved || scroll) this.cursor.set(null);
    if (hasMoved) this.#refresh();
    if (scroll) this.#scrollToCurrent();
    else this.transcript.revealLink();
  }

  showFileHistory() {
    showFileHistory(`${this.transcript.url}files/`, this.cursor.file, (step) => this.cursor.goTo(step));
  }

  /** With nothing to undo in this session, what is undone is leaving the last one. */
  undo() {
    if (this.sheet?.canUndo) this.#retrace(() => this.sheet.undo());
    else if (this.#cameFrom) this.#moveTo(this.queue.open(this.#cameFrom));
  }

  redo() {
    this.#retrace(() => this.sheet.redo());
  }

  get maySubmit() {
    const { sheet } = this;
    const awaitsGold = this.setup.isCalibration && sheet?.state === "submitted" && !sheet.gold;
    return Boolean(sheet) && !sheet.refusal && !this.isSettling && !awaitsGold;
  }

  submit() {
    const sheet = this.sheet;
    if (!this.maySubmit) return;
    if (sheet.locked || (sheet.state === "submitted" && !sheet.isRevised)) return this.#leave();
    if (this.#stopsAtUnfinished() || this.#stopsAtQuestion()) return;
    this.saving.submit(sheet);
    sheet.history = [{ created_at: Date.now(), answer: structuredClone(sheet.answer) }, ...sheet.history];
    sheet.isRevised = false;
    this.#setState(sheet, "submitted");
    if (!this.setup.isCalibration) return this.#leave();
    sheet.locked = "The gold answer is on its way.";
    this.#settle();
    this.#refresh();
  }

  async skip() {
    const sheet = this.sheet;
    const reason = sheet.isEditable && sheet.state === "open" && (await askSkipReason());
    if (!reason) return;
    this.saving.skip(sheet, reason);
    sheet.data.skip_reason = reason;
    this.#setState(sheet, "skipped");
    this.#leave();
  }

  /** After a refusal: takes the server's state, and with `keepAnswer` saves this tab's answer over it. */
  async reload(refused, { keepAnswer = false } = {}) {
    await this.#moveTo(this.saving.drained().then(() => this.queue.reload(refused.id)));
    if (this.sheet?.id !== refused.id) return;
    this.done += Number(this.sheet.state !== "open") - Number(refused.state !== "open");
    if (keepAnswer) this.marking.restore(refused.answer);
    showBar(this);
  }

  #stopsAtUnfinished() {
    const { sheet } = this;
    const blank = sheet.marks.find(({ mark }) => !mark.code && !mark.note.trim());
    const undecided = sheet.data.turns.find((turn) => sheet.suggestionsOn(turn).length);
    if (!blank && !undecided) return false;
    this.marking.active = blank?.mark;
    sheet.turn = blank?.turn ?? undecided;
    this.#refresh();
    this.#scrollToCurrent();
    if (blank) this.inspector.focusNote();
    toast(blank ? "Say what went wrong, or remove this note." : "Accept or reject this suggestion first.", "warning");
    return true;
  }

  #stopsAtQuestion() {
    const [open] = this.questions.unanswered(this.sheet);
    if (!open) return false;
    this.goToTurn(open.turn);
    toast(`${open.question.name} has no answer for ${open.question.unit === "session" ? "the session" : `turn ${open.turn}`}. Press c to choose one.`, "warning");
    return true;
  }

  #setState(sheet, state) {
    this.done += Number(state !== "open") - Number(sheet.state !== "open");
    sheet.state = state;
  }

  #settle() {
    this.isSettling = true;
    setTimeout(() => ((this.isSettling = false), showBar(this)), SETTLE_MS);
  }

  async #leave() {
    const left = this.sheet;
    this.#settle();
    await this.#moveTo(this.queue.next(left));
    this.#cameFrom = left.id;
  }

  async #moveTo(loading) {
    const move = ++this.#moves;
    this.#cameFrom = null;
    showWaiting();
    this.#display(undefined);
    try {
      const sheet = await loading;
      if (move === this.#moves) this.#display(sheet);
    } catch (error) {
      byId("waiting").textContent = error.message;
    }
  }

  /** Shows a sheet; or for null the end of the queue, and for undefined the wait for a sheet. */
  #display(sheet) {
    this.sheet = sheet ?? null;
    byId("desk").hidden = !sheet;
    byId("waiting").hidden = sheet !== undefined;
    byId("done").hidden = sheet !== null;
    delete byId("session").dataset.sessionKey;
    if (sheet !== undefined) history.replaceState(null, "", sheet ? `?session=${sheet.id}` : location.pathname);
    if (!sheet) return this.#refresh();
    this.transcript = new Transcript(sheet, `${this.setup.assignmentsUrl}${sheet.id}/`, (turn) => this.goToTurn(turn));
    this.diffs = new Diffs(this.transcript);
    this.cursor = new Cursor(this.transcript, (turn) => ((this.pickedAt = performance.now()), this.goToTurn(turn, { scroll: false })));
    this.marking = new Marking(this.setup.codes, this.questions, this.transcript, this.diffs, this.cursor, { onChange: (options) => this.#edited(options), onTurn: (turn) => this.goToTurn(turn, { scroll: false }) });
    const widen = element("button", { class: "button quiet small", onclick: togglePrompts }, element("span", {}, "Prompts"), element("kbd", {}, "p"));
    byId("outline").replaceChildren(widen, ...this.transcript.links.values());
    byId("session").replaceChildren(this.transcript.root);
    byId("session").dataset.sessionKey = sheet.data.session;
    byId("session").focus({ preventScroll: true });
    this.#refresh();
    this.#scrollToCurrent();
    // A failure here shows when the rater moves on.
    this.queue.next(sheet).then(() => showBar(this), () => {});
  }

  #scrollToCurrent() {
    this.pickedAt = performance.now();
    this.transcript.scrollToCurrent();
  }

  #refresh() {
    showBar(this);
    showNotices(this);
    if (!this.sheet) return;
    this.inspector.show(this.sheet, this.marking);
    this.transcript.update((turn) => this.inspector.tagsOf(this.sheet, turn));
  }

  #retrace(step) {
    const before = this.sheet.turn;
    if (!this.sheet.isEditable || !step()) return;
    this.#edited({});
    if (this.sheet.turn !== before) this.#scrollToCurrent();
  }

  #edited({ typing, focus }) {
    const { sheet } = this;
    if (sheet.state === "skipped") this.#setState(sheet, "open");
    sheet.isRevised = sheet.state === "submitted";
    if (typing) {
      // Drawing the panel again would take the caret out of the note.
      this.saving.draftAfterTyping(sheet);
      return showBar(this), showNotices(this);
    }
    this.saving.draft(sheet);
    this.#refresh();
    if (focus) this.inspector.focusNote();
  }

  #saved(id, { revision, has_draft, gold }) {
    const sheet = this.queue.known(id);
    if (!sheet) return;
    sheet.revision = revision;
    if (!this.saving.hasPending(id) && !this.saving.holdsTypedText) sheet.isRevised = sheet.state === "submitted" && has_draft;
    if (gold) Object.assign(sheet, { gold, locked: "You have seen the gold answer." });
    if (gold) this.#refresh();
    else showBar(this), showNotices(this);
  }

  #refused(id, error) {
    const sheet = this.queue.known(id);
    if (sheet) sheet.refusal = error;
    else if (!this.earlierRefusals.includes(error.message)) this.earlierRefusals.push(error.message);
    this.#refresh();
  }
}

export function togglePrompts() {
  byId("desk").classList.toggle("shows-prompts");
}
