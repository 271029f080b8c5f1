// Piles and the places of cards, and the steps that change them. taxonomy/board/layout.py does the same on the server.

export const UNSORTED = "unsorted";
export const ASIDE = "aside";
export const DISCARDED = "discarded";
export const TRAYS = new Map([[UNSORTED, "Unsorted"], [ASIDE, "Put aside"], [DISCARDED, "Discarded"]]);

export class Layout {
  constructor({ piles, places }) {
    this.piles = new Map(piles.map((pile) => [pile.id, { ...pile }]));
    this.places = new Map(Object.entries(places).map(([card, place]) => [Number(card), place]));
  }

  get standing() {
    return [...this.piles.values()].filter((pile) => !pile.removed);
  }

  placeOf(card) {
    return this.places.get(card) ?? UNSORTED;
  }

  cardsIn(place) {
    return [...this.places].filter(([, where]) => where === place).map(([card]) => card);
  }

  childrenOf(id) {
    return this.standing.filter((pile) => pile.parent === id);
  }

  /** A pile after those that it lies in. */
  lineage(id) {
    const pile = this.piles.get(id);
    return pile ? [...this.lineage(pile.parent), pile] : [];
  }

  nameOf(place) {
    return TRAYS.get(place) ?? this.lineage(place).map((pile) => pile.name).join(" › ");
  }

  isWithin(id, outer) {
    return this.lineage(id).some((pile) => pile.id === outer);
  }

  /** Carries out a step and gives the steps that take it back. */
  apply(step) {
    const pile = this.piles.get(step.pile);
    if (step.do === "move") return this.#move(step.cards, step.to);
    // The server refuses these. They come up only where something has been changed elsewhere.
    if (pile ? this.isWithin(step.parent ?? step.to, pile.id) : step.do !== "create") return [];
    if (step.do === "create") return this.#create(step);
    if (step.do === "merge" || step.do === "remove") return this.#dissolve(pile, step.to);
    const field = { rename: "name", describe: "description", nest: "parent" }[step.do];
    const before = pile[field];
    pile[field] = step[field];
    this.#revive(pile.id);
    return [{ do: step.do, pile: pile.id, [field]: before }];
  }

  #create({ pile: id, name, description = "", parent = "" }) {
    this.piles.set(id, { ...this.piles.get(id), id, name, description, parent });
    this.#revive(id);
    return [{ do: "remove", pile: id }];
  }

  #move(cards, to) {
    if (!TRAYS.has(to) && !this.piles.has(to)) return [];
    const origins = new Map();
    for (const card of cards) {
      const from = this.placeOf(card);
      if (!origins.has(from)) origins.set(from, []);
      origins.get(from).push(card);
      this.places.set(card, to);
    }
    this.#revive(to);
    return [...origins].map(([from, moved]) => ({ do: "move", cards: moved, to: from }));
  }

  #dissolve(pile, into) {
    const children = this.childrenOf(pile.id);
    const back = [
      { do: "create", pile: pile.id, name: pile.name, description: pile.description, parent: pile.parent },
      ...children.map((child) => ({ do: "nest", pile: child.id, parent: pile.id })),
      ...this.#move(this.cardsIn(pile.id), into ?? UNSORTED),
    ];
    for (const child of children) child.parent = into ?? pile.parent;
    pile.removed = true;
    return back;
  }

  #revive(id) {
    for (const pile of this.lineage(id)) pile.removed = false;
  }
}
