// The panel beside the board that shows a card in full, with its turn in context. While open, it follows the cursor.

export class ContextPanel {
  #shown = null;
  #request = null;

  constructor({ root, selection, cardUrl }) {
    Object.assign(this, { selection, cardUrl });
    this.panel = root.querySelector("[data-context]");
    this.body = this.panel.querySelector("[data-context-body]");
    selection.addEventListener("change", () => this.isOpen && this.#follow());
  }

  get isOpen() {
    return !this.panel.hidden;
  }

  open() {
    this.panel.hidden = false;
    this.#follow();
  }

  toggle() {
    if (this.isOpen) this.panel.hidden = true;
    else this.open();
  }

  scroll(pages) {
    this.body.scrollBy({ top: pages * 0.8 * this.body.clientHeight });
  }

  async #follow() {
    const number = this.selection.card;
    if (number === null || number === this.#shown) return;
    this.#shown = number;
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    try {
      const response = await fetch(this.cardUrl("context", number), { signal });
      if (!response.ok || response.redirected) throw new Error(response.statusText);
      // The server rendered and escaped this fragment.
      this.body.innerHTML = await response.text();
      this.body.scrollTop = 0;
      const turn = this.body.querySelector("[data-cards-turn]");
      (turn?.querySelector("mark") ?? turn)?.scrollIntoView({ block: turn.querySelector("mark") ? "center" : "start" });
    } catch {
      if (signal.aborted) return;
      this.#shown = null;
      this.body.textContent = "This card could not be fetched. Check the connection, and open it again.";
    }
  }
}
