// Undo and redo. Each is a new operation, so the server's log only ever grows.

export class History {
  #done = [];
  #undone = [];

  constructor(store) {
    this.store = store;
    store.addEventListener("refused", ({ detail }) => {
      this.#done = this.#done.filter((entry) => entry.key !== detail.key);
      this.#undone = this.#undone.filter((entry) => entry.key !== detail.key);
    });
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  perform(label, steps, { why, base }) {
    this.#undone = [];
    this.#done.push({ label, base, ...this.store.perform(steps, { why, base }) });
  }

  undo() {
    return this.#reverse(this.#done, this.#undone, "Undone");
  }

  redo() {
    return this.#reverse(this.#undone, this.#done, "Redone");
  }

  #reverse(from, to, verb) {
    const entry = from.pop();
    if (!entry) return "";
    const why = `${verb}: ${entry.label}`;
    // With the first operation's base, the server refuses to undo what somebody else has changed since.
    to.push({ ...entry, ...this.store.perform(entry.back, { why, base: entry.base }) });
    return why;
  }
}
