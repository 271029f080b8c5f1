// Narrows the board to some cards: by the words typed, or to those like one card.

import { request } from "../api.js";
import { Declined } from "./editing.js";
import { counted, folded } from "./text.js";

export class Finder {
  #texts;

  constructor({ root, view, selection, redraw, cardUrl }) {
    Object.assign(this, { view, selection, redraw, cardUrl });
    this.input = root.querySelector("[data-search]");
    this.banner = root.querySelector("[data-filter]");
    this.input.addEventListener("input", () => this.#search());
    this.input.addEventListener("keydown", (event) => this.#leaveField(event));
  }

  focus() {
    this.input.focus();
    this.input.select();
  }

  clear() {
    this.input.value = "";
    this.#narrow(null, "");
  }

  async showAlike() {
    const number = this.selection.card;
    if (number === null) throw new Declined("Point at a card first.");
    const found = await request("GET", this.cardUrl("alike", number)).catch((error) => {
      throw new Declined(error.message);
    });
    const alike = new Set(found.map((card) => card.number));
    if (!alike.size) throw new Declined("No other card has similar words.");
    const { note, quote } = this.view.cards.get(number);
    this.input.value = "";
    const text = `${counted(alike.size, "card")} like “${(note || quote).slice(0, 80)}”`;
    this.#narrow((card) => card.number === number || alike.has(card.number), text);
  }

  #search() {
    this.#texts ??= new Map([...this.view.cards].map(([number, card]) => [number, folded(`${card.note}\n${card.quote}`)]));
    const words = folded(this.input.value).split(/\s+/).filter(Boolean);
    const matches = ({ number }) =>
      words.every((word) => word === `#${number}` || this.#texts.get(number).includes(word));
    const count = [...this.view.cards.values()].filter(matches).length;
    this.#narrow(words.length ? matches : null, `${counted(count, "card")} with “${this.input.value.trim()}”`);
  }

  #narrow(filter, text) {
    // A selected card that is hidden would be moved unseen.
    this.selection.clear();
    this.view.filter = filter;
    this.banner.hidden = !filter;
    this.banner.firstElementChild.textContent = `Showing ${text}.`;
    this.redraw();
  }

  #leaveField(event) {
    if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") this.clear();
    const first = event.key !== "Escape" && this.view.root.querySelector(".sort-card");
    if (first) this.selection.point(first);
    else this.selection.refocus();
  }
}
