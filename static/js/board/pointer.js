// Clicks, and dragging cards onto piles and piles into piles.

import { TRAYS } from "./layout.js";
import { counted } from "./text.js";

export function listenToClicks({ root, selection, context }) {
  root.addEventListener("click", (event) => {
    const node = event.target.closest(".sort-card, .pile-head");
    if (!node) return;
    if (node.dataset.card && event.shiftKey) selection.selectTo(node);
    else if (node.dataset.card && (event.ctrlKey || event.metaKey || isOnTick(event, node))) selection.toggle(node);
    else if (node.dataset.card) selection.clear();
    selection.point(node);
  });
  root.addEventListener("dblclick", (event) => {
    const card = event.target.closest(".sort-card");
    if (card && !isOnTick(event, card)) context.open();
  });
}

/** The tick box is drawn in the card's left padding, which spares the page an element a card. */
function isOnTick(event, card) {
  return event.clientX - card.getBoundingClientRect().left < parseFloat(getComputedStyle(card).paddingLeft);
}

export function listenToDrags({ root, selection, editor, change }) {
  let dragged = null;
  let lit = null;

  const light = (target) => {
    lit?.classList.remove("is-drop-target");
    target?.classList.add("is-drop-target");
    lit = target;
  };
  const targetOf = (event) => {
    const target = dragged && event.target.closest?.(".pile, [data-table]");
    return dragged?.pile && TRAYS.has(target?.dataset.place) ? null : target;
  };

  root.addEventListener("dragstart", (event) => {
    const node = event.target.closest?.(".sort-card, .pile-head");
    if (!node) return;
    if (node.dataset.card) {
      if (!selection.has(node)) selection.clear();
      selection.point(node, { focus: false });
    }
    // The cursor does not go to a dragged pile: that would unfold it and shift the others under the pointer.
    dragged = node.dataset.card ? { cards: selection.cards } : { pile: node.parentNode.dataset.place };
    editor.begin();
    event.dataTransfer.effectAllowed = "move";
    event.dataTransfer.setData("application/x-smellsort", "");
    if (dragged.cards?.length > 1) {
      const badge = root.querySelector("[data-drag-badge]");
      badge.textContent = counted(dragged.cards.length, "card");
      event.dataTransfer.setDragImage(badge, 0, 0);
    }
  });
  root.addEventListener("dragover", (event) => {
    light(targetOf(event));
    if (lit) event.preventDefault();
  });
  root.addEventListener("drop", (event) => {
    const target = targetOf(event);
    if (!target) return;
    event.preventDefault();
    const [{ cards, pile }, place] = [dragged, target.dataset.place];
    // A card that is dragged away takes `dragend` with it.
    dragged = null;
    light(null);
    if (pile) change(() => editor.nest(pile, place ?? ""));
    else change(() => (place ? editor.moveTo(place, cards) : editor.create(cards)));
  });
  root.addEventListener("dragend", () => {
    dragged = null;
    light(null);
  });
}
