// Sends a sheet's writes through the outbox, stamped so that the server can tell a replay and a stale tab.
import { Outbox } from "../outbox.js";

const TYPING_PAUSE_MS = 500;

export class Saving {
  #outbox; #url; #onPause; #typed = null; #timer; #sequence = 0; #drained = [];
  #writer = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("-");

  /** `onSaved` and `onRefused` get the assignment's id, or null for a write that another tab or an earlier page left.
   * `onPause` is called when typed text has been sent off. */
  constructor(setup, { onSaved, onRefused, onPause }) {
    this.#url = setup.assignmentsUrl;
    this.#onPause = onPause;
    const answered = (handle) => (entry, outcome) => {
      const isOwn = entry.body.writer === this.#writer;
      handle(isOwn ? parseInt(entry.url.slice(this.#url.length)) : null, outcome);
      if (!this.#outbox.pending.length) this.#drained.splice(0).forEach((resolve) => resolve());
      return isOwn && outcome.code === "stale";
    };
    const indicator = document.getElementById("save-state");
    this.#outbox = new Outbox(setup.outbox, { indicator, onSaved: answered(onSaved), onRefused: answered(onRefused) });
    addEventListener("pagehide", () => this.#sendTyped());
    document.addEventListener("visibilitychange", () => this.#sendTyped());
  }

  get holdsTypedText() {
    return this.#typed !== null;
  }

  hasPending(id = "") {
    return this.#outbox.pending.some((entry) => entry.url.startsWith(id ? `${this.#url}${id}/` : this.#url));
  }

  /** Resolves when the server has answered every write, also those left from before a reload. */
  drained() {
    return new Promise((resolve) => (this.hasPending() ? this.#drained.push(resolve) : resolve()));
  }

  draft(sheet) {
    this.#send(sheet, "PUT", "draft", { answer: sheet.toSend() });
  }

  draftAfterTyping(sheet) {
    if (this.#typed === sheet) return;
    this.#sendTyped();
    this.#typed = sheet;
    this.#timer = setTimeout(() => this.#sendTyped(), TYPING_PAUSE_MS);
  }

  submit(sheet) {
    this.#send(sheet, "POST", "submit", { answer: sheet.toSend() });
  }

  skip(sheet, reason) {
    this.#send(sheet, "POST", "skip", { reason });
  }

  #sendTyped() {
    const sheet = this.#typed;
    if (!sheet) return;
    clearTimeout(this.#timer);
    this.#typed = null;
    this.draft(sheet);
    this.#onPause();
  }

  #send(sheet, method, action, fields) {
    this.#sendTyped();
    const stamp = { revision: sheet.revision, writer: this.#writer, sequence: ++this.#sequence, seconds: sheet.seconds };
    const url = `${this.#url}${sheet.id}/${action}/`;
    this.#outbox.push({ method, url, body: { ...fields, ...stamp }, replaces: action === "draft" ? url : null });
  }
}
