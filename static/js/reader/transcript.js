// The session's turns and the outline beside them: which turn is current, and what is marked on each.
import { request } from "../api.js";
import { ask, toast } from "../dialogs.js";
import { element, fromServer, unfold } from "../dom.js";
import { rangesOf } from "./offsets.js";

const COLOURED = ".line, .step .diff-row";
const LONG_SESSION = 25;
const PROMPT_CHARACTERS = 4000;
// Shares of the window's height. A turn stays current until it has scrolled past one of them.
const UPPER_LINE = 0.3;
const LOWER_LINE = 0.8;

function textOf(block) {
  return block.matches("figure") ? [...block.querySelectorAll(".line")].map((line) => line.textContent).join("") : block.textContent;
}

export function titleOf(step) {
  return [...step.querySelectorAll(":scope > summary > :is(.step-verb, .badge, .step-target)")].map((part) => part.textContent).join(" ");
}

export class Transcript {
  #unfolded = new WeakSet();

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
    const texts = [...blocks].slice(0, 20).map((block) => textOf(block).trimEnd());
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
    this.#showMarkedSteps();
    this.highlightQuotes();
  }

  highlightQuotes() {
    if (!this.root.isConnected || !CSS.highlights) return;
    const quoted = this.sheet.marks.filter(({ mark }) => mark.quote_side);
    const ranges = quoted.flatMap(({ turn, mark }) => this.#messages(turn, mark).flatMap((message) => rangesOf(message, mark.quote_start, mark.quote_end)));
    CSS.highlights.set("quotes", new Highlight(...ranges));
  }

  /** The steps of a reply cut it into several messages. */
  #messages(turn, { quote_side, step }) {
    if (quote_side === "step") return [this.step(turn, step)?.querySelector(".message")].filter(Boolean);
    return [...this.turns.get(turn).querySelectorAll(`.message[data-side="${quote_side}"]`)];
  }

  step(turn, index) {
    return this.turns.get(turn).querySelector(`.step[data-step="${index}"]`);
  }

  /** The turn's steps as `{index, title, isNotable}`, in the order of the log. */
  stepsOf(turn) {
    const steps = [...this.turns.get(turn).querySelectorAll(".step")];
    const described = steps.map((step) => ({ index: Number(step.dataset.step), title: titleOf(step), isNotable: step.matches(".edit, .command") }));
    return described.sort((one, other) => one.index - other.index);
  }

  get hasInstructions() {
    return Boolean(this.root.querySelector(".system-prompt"));
  }

  showInstructions() {
    const instructions = this.root.querySelector(".system-prompt");
    if (!instructions) return toast("The log holds no system prompt or other standing instructions.", "warning");
    ask("Standing instructions", [...instructions.children].slice(1).map((part) => part.cloneNode(true)));
    document.querySelector("dialog:modal").classList.add("wide");
    document.querySelector("dialog:modal").scrollTop = 0;
  }

  #showMarkedSteps() {
    for (const step of this.root.querySelectorAll(".is-marked")) step.classList.remove("is-marked");
    for (const { turn, mark } of this.sheet.marks.filter(({ mark }) => mark.step != null)) {
      const step = this.step(turn, mark.step);
      step?.classList.add("is-marked");
      if (step && !this.#unfolded.has(step)) unfold(step), this.#unfolded.add(step);
    }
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
  turnInView(isScrollingDown) {
    const { turn: current, data } = this.sheet;
    const box = (number) => this.turns.get(number).getBoundingClientRect();
    if (isScrollingDown) return data.turns.find((number) => number >= current && box(number).bottom > innerHeight * UPPER_LINE) ?? data.turns.at(-1);
    return (scrollY > 0 && data.turns.findLast((number) => number <= current && box(number).top < innerHeight * LOWER_LINE)) || data.turns[0];
  }

  toggleFolds() {
    const folds = [...this.turns.get(this.sheet.turn).querySelectorAll(".fold, .step, .step-group")];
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
      if (this.turns.get(number).querySelector(".code, .diff")) observer.observe(this.turns.get(number));
    }
  }

  async #colour(turn) {
    const { html } = await request("GET", `${this.url}turns/${turn.dataset.turn}/`);
    if (!getSelection().isCollapsed && getSelection().containsNode(turn, true)) return;
    const coloured = fromServer(html).querySelectorAll(COLOURED);
    turn.querySelectorAll(COLOURED).forEach((line, index) => line.replaceWith(coloured[index]));
    this.highlightQuotes();
  }
}
