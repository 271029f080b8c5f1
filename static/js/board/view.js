// Draws a layout. Each card and pile has one element for as long as the page lives.

import { element } from "../dom.js";
import { TRAYS } from "./layout.js";

export class View {
  /** A test that cards must pass to be shown, or null. */
  filter = null;
  #zones = new Map();

  constructor(root, cards) {
    this.root = root;
    this.cards = new Map(cards.map((card) => [card.number, { ...card, node: cardNode(card) }]));
    this.top = root.querySelector("[data-piles]");
    for (const tray of TRAYS.keys()) this.#zones.set(tray, root.querySelector(`[data-place="${tray}"]`));
  }

  zone(place) {
    return this.#zones.get(place);
  }

  /** The cards of a pile or tray that the filter lets through, from top to bottom. */
  shownIn(zone) {
    return [...zone.querySelector(".pile-cards").children];
  }

  draw(layout) {
    const standing = layout.standing;
    const contents = new Map([...TRAYS.keys(), ...standing.map((pile) => pile.id)].map((place) => [place, []]));
    for (const card of this.cards.values()) contents.get(layout.placeOf(card.number)).push(card);
    for (const pile of standing) this.#drawPile(pile);
    const inside = (id) => standing.filter((pile) => pile.parent === id).map((pile) => this.zone(pile.id));
    // Outer piles first: an element cannot be put inside one that it still contains.
    const nest = (container, id) => {
      const zones = inside(id);
      setChildren(container, zones);
      this.zone(id)?.classList.toggle("has-piles", zones.length > 0);
      for (const zone of zones) nest(zone.lastElementChild, zone.dataset.place);
    };
    nest(this.top, "");
    const totals = new Map([...contents].map(([place, cards]) => [place, TRAYS.has(place) ? cards.length : 0]));
    for (const pile of standing) {
      for (const outer of layout.lineage(pile.id)) totals.set(outer.id, totals.get(outer.id) + contents.get(pile.id).length);
    }
    for (const [place, cards] of contents) this.#drawCards(this.zone(place), cards, totals.get(place));
    return contents;
  }

  #drawPile(pile) {
    if (!this.#zones.has(pile.id)) {
      const zone = this.root.querySelector("template[data-pile]").content.firstElementChild.cloneNode(true);
      zone.dataset.place = pile.id;
      this.#zones.set(pile.id, zone);
    }
    const zone = this.zone(pile.id);
    zone.classList.toggle("is-heading", Boolean(pile.heading));
    zone.classList.toggle("is-code", Boolean(pile.code));
    setText(zone.querySelector(".pile-name"), pile.name);
    setText(zone.querySelector(".pile-description"), pile.description);
    zone.querySelector(".pile-description").title = pile.description;
    zone.querySelector(".pile-cards").ariaLabel = pile.name;
  }

  /** `total` also counts the cards of the piles inside. */
  #drawCards(zone, cards, total) {
    const shown = this.filter ? cards.filter(this.filter) : cards;
    setChildren(zone.querySelector(".pile-cards"), shown.map((card) => card.node));
    setText(zone.querySelector(".pile-count"), this.filter && cards.length ? `${shown.length} of ${cards.length}` : `${total}`);
  }
}

function cardNode({ number, note, quote }) {
  return element(
    "li",
    { class: "sort-card", role: "option", "aria-selected": "false", tabindex: -1, draggable: "true", "data-card": number },
    note ? element("p", { class: "sort-card-note", dir: "auto" }, note) : null,
    quote ? element("p", { class: "sort-card-quote", dir: "auto" }, quote) : null,
  );
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Gives `parent` these children and moves no more of them than it must, which keeps focus and scroll. */
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
