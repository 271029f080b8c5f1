// The buttons on each block of code that show it as a diff.
import { request } from "../api.js";
import { toast } from "../dialogs.js";
import { element, fromServer } from "../dom.js";
import { pickTurn } from "./prompts.js";

export class Diffs {
  #transcript; #blocks;

  constructor(transcript) {
    this.#transcript = transcript;
    const figures = [...transcript.root.querySelectorAll("figure.code")];
    this.#blocks = figures.length > 1 ? figures.map((figure) => this.#equip(figure)) : [];
  }

  /** The earlier turn whose code this turn's most likely revises. */
  revisedIn(turn) {
    return this.#transcript.sheet.data.changes.findLast((change) => change.turn === turn && change.against < turn)?.against;
  }

  async toggleOn(turn) {
    const blocks = this.#on(turn);
    const shown = blocks.filter((block) => block.figure.querySelector(".diff"));
    if (shown.length) return shown.forEach((block) => this.#hide(block));
    const changed = blocks.filter((block) => block.change);
    if (!changed.length) return toast("No code in this turn resembles earlier code. Press D to choose a turn.", "warning");
    await Promise.all(changed.map((block) => this.#show(block)));
    changed[0].figure.scrollIntoView({ block: "nearest" });
  }

  async compareOn(turn, blocks = this.#on(turn)) {
    const others = [...new Set(this.#blocks.filter((block) => !blocks.includes(block)).map((block) => block.place.turn))];
    if (!blocks.length || !others.length) return toast("There is no code to compare here.", "warning");
    const likely = this.revisedIn(turn) ?? others.findLast((number) => number < turn);
    const against = await pickTurn("Compare with the code of", this.#transcript, others, likely);
    if (against) await Promise.all(blocks.map((block) => this.#show(block, against)));
  }

  #on(turn) {
    return this.#blocks.filter((block) => block.place.turn === turn);
  }

  #equip(figure) {
    const turn = Number(figure.closest(".turn").dataset.turn);
    const place = { turn, side: figure.closest(".message").dataset.side, start: Number(figure.dataset.start), end: Number(figure.dataset.end) };
    const change = this.#transcript.sheet.data.changes.find((found) => found.turn === turn && found.side === place.side && found.start <= place.start && place.start < found.end);
    const toggle = () => (figure.querySelector(".diff") ? this.#hide(block) : this.#show(block));
    const block = { figure, place, change, button: element("button", { class: "button quiet diff-toggle", onclick: toggle }) };
    const choose = element("button", { class: "button quiet muted", onclick: () => this.compareOn(turn, [block]) }, "Compare with…");
    figure.querySelector("figcaption").append(block.button, choose);
    this.#label(block, change, false);
    return block;
  }

  async #show(block, against = block.change.against) {
    try {
      const diff = await request("GET", `${this.#transcript.url}diff/?${new URLSearchParams({ ...block.place, against })}`);
      block.figure.querySelector(".diff")?.remove();
      block.figure.append(fromServer(diff.html));
      this.#label(block, diff, true);
      this.#transcript.highlightQuotes();
    } catch (error) {
      toast(error.message);
    }
  }

  #hide(block) {
    block.figure.querySelector(".diff").remove();
    this.#label(block, block.change, false);
  }

  #label({ button, place }, change, isShown) {
    button.hidden = !change;
    button.setAttribute("aria-pressed", isShown);
    if (!change) return;
    const prompt = change.against_side === "prompt" ? "the prompt of " : "";
    const other = change.against === place.turn ? `this turn's ${change.against_side}` : `${prompt}turn ${change.against}`;
    const counts = [element("span", { class: "added" }, `+${change.added}`), element("span", { class: "removed" }, `−${change.removed}`)];
    button.replaceChildren(...(change.added || change.removed ? [`Changes since ${other}`, ...counts] : [`Same as ${other}`]));
  }
}
