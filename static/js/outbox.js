// Sends writes in order, and keeps each in the browser's storage until the server has answered it.
// A write may arrive twice, after a lost answer or from a second tab, so its route must be idempotent.
import { request } from "./api.js";
import { toast } from "./dialogs.js";
import { element } from "./dom.js";

const STATES = {
  saved: ["success", "Saved"],
  saving: ["", "Saving…"],
  offline: ["warning", "Not saved yet: retrying"],
  signedOut: ["error", "Not saved yet: "],
};

export const WAITING = "smellsort:outbox:";
export const REFUSED = "smellsort:refused:";
export const isRefusal = (error) => [400, 404, 409, 413].includes(error.status);

/** The prefixes of the entries that this page's own outboxes send. */
export const claimed = new Set();

/** Keeps a refused write until its author discards it. */
export function park(entry, error) {
  try {
    localStorage.setItem(REFUSED + entry.key, JSON.stringify({ ...entry, reason: error.message }));
  } catch {
    toast(`Not saved, and this browser has no room to keep it. ${error.message}`);
  }
}

export class Outbox {
  #prefix; #indicator; #onSaved; #onRefused; #queue = []; #sending = null; #timer; #failures = 0; #count = 0;

  /** `name` must tell members apart. `indicator` is an element that shows the state.
   * `onRefused` returns true if the page still holds the work and asks what to do with it. Otherwise it is parked. */
  constructor(name, { indicator, onSaved = () => {}, onRefused = (entry, error) => toast(error.message) }) {
    this.#prefix = `${WAITING}${name}:`;
    claimed.add(this.#prefix);
    this.#indicator = indicator;
    this.#onSaved = onSaved;
    this.#onRefused = onRefused;
    this.#adoptStored();
    for (const event of ["online", "focus"]) {
      addEventListener(event, () => {
        this.#adoptStored();
        this.#flush();
      });
    }
    addEventListener("beforeunload", (event) => this.#queue.some((entry) => entry.unstored) && event.preventDefault());
    queueMicrotask(() => this.#flush());
  }

  /** The writes that the server has not answered, oldest first, with those left from before a reload. */
  get pending() {
    return [...this.#queue];
  }

  /** A write with a `replaces` tag takes the place of the last one if that has the same tag and was never sent. */
  push({ method, url, body, replaces = null }) {
    const last = this.#queue.at(-1);
    const key = `${this.#prefix}${Date.now()}-${String(this.#count++).padStart(6, "0")}-${Math.random()}`;
    const entry = { key, method, url, body, replaces, author: document.body.dataset.user, page: document.title };
    try {
      localStorage.setItem(key, JSON.stringify({ ...entry, tried: true }));
    } catch {
      entry.unstored = true;
    }
    if (replaces && last?.replaces === replaces && !last.tried) this.#drop(last);
    this.#queue.push(entry);
    this.#flush();
  }

  /** Takes over what an earlier page or another tab, perhaps closed by now, has not had answered. */
  #adoptStored() {
    const known = new Set(this.#queue.map((entry) => entry.key));
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix) && !known.has(key));
    this.#queue.push(...keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean));
    this.#queue.sort((one, other) => (one.key < other.key ? -1 : 1));
  }

  async #flush() {
    if (this.#sending) return;
    clearTimeout(this.#timer);
    const entry = this.#queue[0];
    if (!entry) return this.#show("saved");
    if (!this.#failures) this.#show("saving");
    this.#sending = entry;
    entry.tried = true;
    const { data, error } = await request(entry.method, entry.url, entry.body).then((data) => ({ data }), (error) => ({ error }));
    this.#sending = null;
    if (error && !isRefusal(error)) return this.#retry(error);
    this.#failures = 0;
    this.#drop(entry);
    try {
      if (!error) this.#onSaved(entry, data);
      else if (this.#onRefused(entry, error) !== true) park(entry, error);
    } finally {
      this.#flush();
    }
  }

  #retry(error) {
    this.#show([401, 403].includes(error.status) ? "signedOut" : "offline");
    this.#timer = setTimeout(() => this.#flush(), Math.min(5000, 250 * 2 ** this.#failures++));
  }

  #drop(entry) {
    this.#queue = this.#queue.filter((other) => other !== entry);
    localStorage.removeItem(entry.key);
  }

  #show(state) {
    const [level, text] = STATES[state];
    const signIn = state === "signedOut" && element("a", { href: "/sign-in/", target: "_blank" }, "sign in again");
    this.#indicator.dataset.state = state;
    this.#indicator.replaceChildren(element("span", { class: `badge ${level}` }, text, signIn));
  }
}
