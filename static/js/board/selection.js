// The cursor, which is on a card or on the head of a pile, and the selected cards.

const numberOf = (node) => Number(node.dataset.card);

export class Selection extends EventTarget {
  #selected = new Set();
  #anchor = null;
  #cursor = null;

  constructor(view) {
    super();
    this.view = view;
  }

  get size() {
    return this.#selected.size;
  }

  get zone() {
    return this.#cursor.closest(".pile");
  }

  get place() {
    return this.zone.dataset.place;
  }

  /** The card under the cursor, if it is on one. */
  get card() {
    return this.#cursor.dataset.card ? numberOf(this.#cursor) : null;
  }

  /** What a command acts on: the selected cards, or else the one under the cursor. */
  get cards() {
    return this.size ? [...this.#selected].map(numberOf) : [this.card].filter((card) => card !== null);
  }

  has(node) {
    return this.#selected.has(node);
  }

  /** Puts the cursor on a card or a head. Tab stops at no other card, so that it need not pass 1,000. */
  point(node, { focus = true } = {}) {
    this.#cursor?.classList.remove("is-cursor");
    this.#cursor?.setAttribute("tabindex", "-1");
    this.#cursor = node;
    node.classList.add("is-cursor");
    node.tabIndex = 0;
    if (focus) {
      node.focus({ preventScroll: true });
      node.scrollIntoView({ block: "nearest" });
    }
    this.#changed();
  }

  enter(zone, options) {
    this.point(this.view.shownIn(zone)[0] ?? zone.querySelector(".pile-head"), options);
  }

  refocus() {
    this.point(this.#cursor);
  }

  stepCard(by, { extend = false } = {}) {
    const stops = [this.zone.querySelector(".pile-head"), ...this.view.shownIn(this.zone)];
    const next = stops[Math.min(Math.max(stops.indexOf(this.#cursor) + by, extend ? 1 : 0), stops.length - 1)];
    if (extend) this.selectTo(next);
    else this.#anchor = null;
    this.point(next);
  }

  stepPile(by) {
    const zones = [...this.view.root.querySelectorAll(".pile")];
    this.enter(zones.at((zones.indexOf(this.zone) + by) % zones.length));
  }

  toggle(node = this.#cursor) {
    if (node.dataset.card) this.#set(node, !this.has(node));
    this.#anchor = null;
    this.#changed();
  }

  /** Selects from the cursor to `node`. Going back over a range that was just drawn lets go of its cards. */
  selectTo(node) {
    const shown = this.view.shownIn(node.closest(".pile"));
    if (!shown.includes(this.#anchor)) this.#anchor = shown.includes(this.#cursor) ? this.#cursor : node;
    const range = (end) => {
      const ends = [shown.indexOf(this.#anchor), shown.indexOf(end)];
      return ends.includes(-1) ? [] : shown.slice(Math.min(...ends), Math.max(...ends) + 1);
    };
    for (const each of range(this.#cursor)) this.#set(each, false);
    for (const each of range(node)) this.#set(each, true);
    this.#changed();
  }

  selectPile() {
    for (const node of this.view.shownIn(this.zone)) this.#set(node, true);
    this.#changed();
  }

  clear() {
    for (const node of this.#selected) this.#set(node, false);
    this.#anchor = null;
    this.#changed();
  }

  /** Runs `redraw`. If the card under the cursor leaves its pile, the cursor stays and takes the next card. */
  across(redraw) {
    const [zone, cursor] = [this.zone, this.#cursor];
    const hadFocus = document.activeElement === cursor;
    const before = this.view.shownIn(zone);
    redraw();
    const stays = (node) => node.isConnected && node.closest(".pile") === zone;
    const at = before.indexOf(cursor);
    const next = [cursor, ...before.slice(at + 1), ...before.slice(0, at + 1).reverse()].find(stays);
    if (!next) this.enter(zone.isConnected ? zone : this.view.root.querySelector(".pile"), { focus: hadFocus });
    else if (next !== cursor || (hadFocus && document.activeElement !== cursor)) this.point(next, { focus: hadFocus });
  }

  #set(node, isSelected) {
    if (isSelected) this.#selected.add(node);
    else this.#selected.delete(node);
    node.setAttribute("aria-selected", isSelected);
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
