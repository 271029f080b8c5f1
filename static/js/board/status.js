// What the board says about itself: how far it is, what just happened, what was refused and whether it is locked.

import { element } from "../dom.js";
import { counted } from "./text.js";

export class Status {
  constructor(root, store, cards) {
    Object.assign(this, { root, cards });
    store.addEventListener("state", ({ detail }) => this.showState(detail));
    store.addEventListener("refused", ({ detail }) => this.warn(`Not saved. ${detail.reason}`));
  }

  announce(text) {
    this.root.querySelector("[data-announcement]").textContent = text;
  }

  /** Stays until it is dismissed. */
  warn(text) {
    const warnings = this.root.querySelector("[data-warnings]");
    if ([...warnings.children].some((warning) => warning.firstChild.textContent === text)) return;
    const dismiss = element("button", { class: "button small", onclick: () => dismiss.parentNode.remove() }, "Dismiss");
    warnings.append(element("p", { class: "notice error row spread" }, element("span", {}, text), dismiss));
  }

  showProgress(unsorted) {
    Object.assign(this.root.querySelector("progress"), { max: this.cards, value: this.cards - unsorted });
    const text = `${(this.cards - unsorted).toLocaleString("en")} of ${counted(this.cards, "card")} placed`;
    this.root.querySelector("[data-progress]").textContent = text;
  }

  showState({ locked, cards, news }) {
    this.root.classList.toggle("is-locked", Boolean(locked));
    Object.assign(this.root.querySelector("[data-locked]"), { textContent: locked, hidden: !locked });
    this.root.querySelector("[data-more-cards]").hidden = cards === this.cards;
    if (news) this.announce(news);
  }
}
