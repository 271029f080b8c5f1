// What the board shows: the server's last layout with the unanswered operations on top. Fires "change" when that
// differs, "state" with each answer of the server, and "refused" when it turns an operation down.

import { request } from "../api.js";
import { Outbox } from "../outbox.js";
import { Layout } from "./layout.js";

const POLL_MS = 4000;

export function newId() {
  // crypto.randomUUID is missing on plain HTTP, which a team's own network often is.
  return [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Store extends EventTarget {
  revision = -1;
  #confirmed;
  #otherTabs;
  #performed = new Set();

  constructor({ key, url, state, indicator }) {
    super();
    this.url = url;
    this.#otherTabs = new BroadcastChannel(key);
    this.outbox = new Outbox(key, {
      indicator,
      onSaved: (entry, saved) => {
        this.#accept(saved);
        this.#otherTabs.postMessage("saved");
      },
      onRefused: (entry, error) => {
        this.#replay();
        this.#fire("refused", { key: entry.body.key, reason: error.message });
        this.refresh();
        return this.#performed.has(entry.body.key);
      },
    });
    this.#accept(state);
    this.#otherTabs.onmessage = () => this.refresh();
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
    setInterval(() => document.hidden || this.outbox.pending.length || this.refresh(), POLL_MS);
  }

  /** Shows the steps at once and sends them. `base` is the revision that the person saw. Gives the steps back. */
  perform(steps, { why, base }) {
    const back = steps.map((step) => this.layout.apply(step)).reverse().flat();
    const key = newId();
    this.#performed.add(key);
    this.outbox.push({ method: "POST", url: this.url, body: { key, steps, why, base } });
    this.#fire("change");
    return { key, back };
  }

  /** Fetches what other tabs and other people have changed. A failure costs nothing: the next poll tries again. */
  async refresh() {
    const state = await request("GET", `${this.url}?revision=${this.revision}`).catch(() => null);
    if (state) this.#accept(state);
  }

  /** Resolves to whether the server has answered everything within that time. */
  async isSavedWithin(milliseconds) {
    const deadline = Date.now() + milliseconds;
    while (this.outbox.pending.length && Date.now() < deadline) await new Promise((wake) => setTimeout(wake, 50));
    return !this.outbox.pending.length;
  }

  #accept(state) {
    if (state.revision < this.revision) return;
    this.revision = state.revision;
    this.locked = state.locked;
    if (state.layout) {
      this.#confirmed = state.layout;
      this.#replay();
    }
    this.#fire("state", state);
  }

  #replay() {
    this.layout = new Layout(this.#confirmed);
    for (const { body } of this.outbox.pending) body.steps.forEach((step) => this.layout.apply(step));
    this.#fire("change");
  }

  #fire(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
