// The session's turns and the outline beside them: which turn is current, and what is marked on each.
import { request } from "../api.js";
import { element } from "../dom.js";
import { rangesOf } from "./offsets.js";

const LONG_SESSION = 25;
const PROMPT_CHARACTERS = 4000;
const READING_LINE = 0.4;

/** The server's renderer has escaped the chat's text. */
export function fromServer(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

export class Transcript {
  constructor(sheet, url, onPick) {
    this.sheet = sheet;
    this.url = url;
    this.root = element("div", { class: sheet.data.turns.length > LONG_SESSION ? "stack is-long" : "stack" }, fromServer(sheet.data.html));
    this.turns = new Map([...this.root.querySelectorAll("article.turn")].map((turn) => [Number(turn.dataset.turn), turn]));
    this.links = new Map();
    for (const [number, turn] of this.turns) {
      turn.querySelector(".turn-head").append(element("span", { class: "tags" }));
      const pick = (event) => (event.preventDefault(), onPick(number));
      const prompt = element("span", { class: "outline-prompt", dir: "auto" }, this.promptOf(number));
      this.links.set(number, element("a", { href: `#turn-${number}`, onclick: pick }, element("strong", {}, number), prompt, element("span", { class: "tags" })));
    }
    this.#colourWhenNear();
  }

  promptOf(number) {
    const blocks = this.turns.get(number).querySelectorAll(".prompt .message > :is(.literal, figure, p)");
    const texts = [...blocks].slice(0, 20).map((block) => (block.querySelector(".lines") ?? block).textContent.trimEnd());
    return texts.join("\n").slice(0, PROMPT_CHARACTERS);
  }

  /** `tagsOf` gives the badges of a turn as [text, style] pairs. */
  update(tagsOf) {
    for (const [number, turn] of this.turns) {
      const tags = tagsOf(number);
      for (const place of [turn, this.links.get(number)]) {
        if (number === this.sheet.turn) place.setAttribute("aria-current", "true");
        else place.removeAttribute("aria-current");
        const holder = place.querySelector(".tags");
        if (tags.length || holder.firstChild) holder.replaceChildren(...tags.map(([text, style]) => element("bdi", { class: `badge ${style}` }, text)));
      }
    }
    this.highlightQuotes();
  }

  highlightQuotes() {
    if (!this.root.isConnected || !CSS.highlights) return;
    const quoted = this.sheet.marks.filter(({ mark }) => mark.quote_side);
    const ranges = quoted.flatMap(({ turn, mark }) => rangesOf(this.message(turn, mark.quote_side), mark.quote_start, mark.quote_end));
    CSS.highlights.set("quotes", new Highlight(...ranges));
  }

  message(turn, side) {
    return this.turns.get(turn).querySelector(`.message[data-side="${side}"]`);
  }

  scrollToCurrent() {
    if (this.sheet.turn === this.sheet.data.turns[0]) scrollTo(0, 0);
    else this.turns.get(this.sheet.turn).scrollIntoView();
    this.revealLink();
  }

  revealLink() {
    const link = this.links.get(this.sheet.turn);
    const outline = link.parentElement;
    outline.scrollTop = Math.min(link.offsetTop - 40, Math.max(outline.scrollTop, link.offsetTop + link.offsetHeight + 40 - outline.clientHeight));
  }

  /** The turn that someone who scrolls is reading. */
  turnInView() {
    const line = scrollY < 10 ? 0 : innerHeight * READING_LINE;
    const [number] = [...this.turns].find(([, turn]) => turn.getBoundingClientRect().bottom > line) ?? [this.sheet.data.turns.at(-1)];
    return number;
  }

  toggleFolds() {
    const folds = [...this.turns.get(this.sheet.turn).querySelectorAll(".fold, .steps")];
    const open = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = open;
  }

  #colourWhenNear() {
    const observer = new IntersectionObserver((entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        // Colours are a nicety: without them the code is still all there.
        this.#colour(target).catch(() => {});
      }
    }, { rootMargin: "100% 0px" });
    for (const number of this.sheet.data.uncoloured) {
      if (this.turns.get(number).querySelector(".code")) observer.observe(this.turns.get(number));
    }
  }

  async #colour(turn) {
    const { html } = await request("GET", `${this.url}turns/${turn.dataset.turn}/`);
    if (!getSelection().isCollapsed && getSelection().containsNode(turn, true)) return;
    const coloured = fromServer(html).querySelectorAll(".line");
    turn.querySelectorAll(".line").forEach((line, index) => line.replaceWith(coloured[index]));
    this.highlightQuotes();
  }
}
