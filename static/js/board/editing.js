// The changes that a person can make, each from its questions to its steps.

import { TRAYS } from "./layout.js";
import { choose, write } from "./prompts.js";
import { newId } from "./store.js";
import { counted, folded } from "./text.js";

/** Tells the person why nothing happened. */
export class Declined extends Error {}

export class Editor {
  #lastTarget = null;
  #lastReason = "";
  #base = 0;

  constructor({ store, history, selection, view, rules, announce }) {
    Object.assign(this, { store, history, selection, view, rules, announce });
  }

  get layout() {
    return this.store.layout;
  }

  /** Notes what the person sees as they begin a change, since others may change it while a dialog is open. */
  begin() {
    this.#base = this.store.revision;
  }

  async moveByName() {
    const cards = this.#cards();
    const options = this.options((pile) => !pile.heading, { trays: true });
    const canCreate = this.rules.can_create;
    const chosen = await choose(`Move ${counted(cards.length, "card")} to`, options, { canCreate });
    if (chosen?.create) await this.#makePile(chosen.create, "", cards);
    else if (chosen) await this.moveTo(chosen.place, cards);
  }

  async moveAgain() {
    if (!this.#lastTarget) throw new Declined("No card has been moved to a pile yet.");
    await this.moveTo(this.#lastTarget);
  }

  async moveTo(place, cards = this.#cards()) {
    if (this.layout.piles.get(place)?.heading) throw new Declined("That is a category. Choose one of its codes.");
    const moving = cards.filter((card) => this.layout.placeOf(card) !== place);
    if (!moving.length) return;
    const label = `Move ${counted(moving.length, "card")} to “${this.layout.nameOf(place)}”`;
    if (await this.#commit(label, [{ do: "move", cards: moving, to: place }])) this.#moved(place);
  }

  async create(cards = this.selection.size ? this.selection.cards : []) {
    this.#mayCreate();
    const name = await write(cards.length ? `New pile for ${counted(cards.length, "card")}` : "New pile");
    if (name) await this.#makePile(name, "", cards);
  }

  async split() {
    this.#mayCreate();
    const cards = this.#cards();
    const places = new Set(cards.map((card) => this.layout.placeOf(card)));
    const pile = places.size === 1 && this.layout.piles.get([...places][0]);
    if (!pile) throw new Declined("Select cards of one pile to split them off.");
    const name = await write(`Split ${counted(cards.length, "card")} off “${pile.name}” as`);
    if (name) await this.#makePile(name, pile.parent, cards);
  }

  async rename() {
    const pile = this.#pile();
    const name = await write(`Rename “${pile.name}”`, { value: pile.name });
    if (!name || name === pile.name) return;
    this.#mustBeFree(name, pile.parent, pile.id);
    await this.#commit(`Rename “${pile.name}” to “${name}”`, [{ do: "rename", pile: pile.id, name }]);
  }

  async describe() {
    const pile = this.#pile();
    const options = { value: pile.description, long: true, most: 5000, required: false };
    const description = await write(`What belongs in “${pile.name}”?`, options);
    if (description === null || description === pile.description) return;
    await this.#commit(`Describe “${pile.name}”`, [{ do: "describe", pile: pile.id, description }], false);
  }

  async merge() {
    const pile = this.#pile();
    const others = this.options((other) => !other.heading && !this.layout.isWithin(other.id, pile.id));
    const chosen = await choose(`Merge “${pile.name}” into`, others);
    if (!chosen) return;
    const steps = [{ do: "merge", pile: pile.id, to: chosen.place }];
    if (await this.#commit(`Merge “${pile.name}” into “${chosen.name}”`, steps)) this.#goTo(chosen.place);
  }

  async nestByName() {
    const pile = this.#pile();
    const others = this.options((other) => !this.layout.isWithin(other.id, pile.id));
    const top = pile.parent ? [{ label: "Top level", place: "" }] : [];
    const chosen = await choose(`Put “${pile.name}” inside`, [...top, ...others], { canCreate: true });
    if (!chosen) return;
    const outer = chosen.create && { do: "create", pile: newId(), name: chosen.create, parent: pile.parent };
    await this.nest(pile.id, outer ? outer.pile : chosen.place, outer);
  }

  async nest(id, parent, outer = null) {
    const pile = this.#pile(id);
    if (parent === pile.parent || this.layout.isWithin(parent, id)) return;
    this.#mustBeFree(pile.name, parent, id);
    const where = parent ? `inside “${outer?.name ?? this.layout.nameOf(parent)}”` : "at the top level";
    const steps = [outer, { do: "nest", pile: id, parent }].filter(Boolean);
    if (await this.#commit(`Put “${pile.name}” ${where}`, steps)) this.#goTo(id);
  }

  async remove() {
    const pile = this.#pile();
    await this.#commit(`Remove “${pile.name}” and unsort its cards`, [{ do: "remove", pile: pile.id }]);
  }

  /** Piles to choose from, the one that was used last first. */
  options(isOffered, { trays = false } = {}) {
    const piles = this.layout.standing.filter(isOffered).map(({ id, name, description }) => {
      return { place: id, name, label: this.layout.nameOf(id), hint: description };
    });
    piles.sort((one, other) => (other.place === this.#lastTarget) - (one.place === this.#lastTarget));
    return trays ? [...piles, ...[...TRAYS].map(([place, label]) => ({ place, label }))] : piles;
  }

  async #makePile(name, parent, cards) {
    this.#mustBeFree(name, parent);
    const pile = newId();
    const steps = [{ do: "create", pile, name, parent }, ...(cards.length ? [{ do: "move", cards, to: pile }] : [])];
    const label = cards.length ? `Move ${counted(cards.length, "card")} to the new pile “${name}”` : `Make “${name}”`;
    if (await this.#commit(label, steps, cards.length > 0)) this.#moved(pile);
  }

  async #commit(label, steps, needsReason = true) {
    let why = "";
    if (this.rules.needs_reasons && needsReason) {
      why = await write(`${label}: why?`, { value: this.#lastReason, most: 1000 });
      if (why === null) return false;
      this.#lastReason = why;
    }
    this.history.perform(label, steps, { why, base: this.#base });
    this.announce(`Done: ${label}`);
    return true;
  }

  #moved(place) {
    if (!TRAYS.has(place)) this.#lastTarget = place;
    this.selection.clear();
    // Opacity is animated off the main thread. A colour would repaint the board at every frame.
    this.view.zone(place).querySelector(".pile-head").animate({ opacity: [0.1, 1] }, 600);
  }

  #goTo(place) {
    this.selection.point(this.view.zone(place).querySelector(".pile-head"));
  }

  #cards() {
    if (!this.selection.cards.length) throw new Declined("Point at a card, or select some, first.");
    return this.selection.cards;
  }

  #pile(id = this.selection.place) {
    const pile = this.layout.piles.get(id);
    if (!pile) throw new Declined("Go to one of your piles first.");
    if (pile.code && !this.rules.can_edit_codes) throw new Declined(`“${pile.name}” is a code, and stays as it is.`);
    return pile;
  }

  #mayCreate() {
    if (!this.rules.can_create) throw new Declined("This is a closed sort: its piles are given.");
  }

  #mustBeFree(name, parent, own) {
    if (this.layout.childrenOf(parent).some((pile) => pile.id !== own && folded(pile.name) === folded(name))) {
      throw new Declined(`There is already a pile “${name}” there. Merge the two, or choose another name.`);
    }
  }
}
