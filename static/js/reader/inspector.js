// The panel beside the session: the codebook, and the answer on the current turn.
import { element } from "../dom.js";
import { NO_QUOTE } from "./sheet.js";

const byId = (id) => document.getElementById(id);
const key = (name) => element("kbd", {}, name);
const button = (label, onclick, attributes = {}) => element("button", { class: "button quiet small", onclick, ...attributes }, label);

export class Inspector {
  #setup; #questions; #sheet; #marking;

  constructor(setup, questions) {
    this.#setup = setup;
    this.#questions = questions;
    for (const entry of this.#entries) entry.querySelector(".code-toggle").onclick = () => this.#marking.toggleCode(entry.dataset.code);
    byId("add-note").onclick = () => this.#marking.addNote();
    byId("doubt").onclick = () => this.#marking.toggleDoubt();
    byId("remark").oninput = ({ target }) => this.#marking.writeRemark(target.value);
    if (setup.isOpenCoding) return;
    byId("add-remark").onclick = () => this.#focusRemark();
    byId("rules").onclick = () => this.toggleRules();
    byId("code-search").oninput = () => this.#filterCodes();
    byId("code-search").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && this.#takeFoundCode(event));
  }

  get #entries() {
    return [...document.querySelectorAll(".code-entry")];
  }

  #nameOf(code) {
    const name = this.#setup.codes.find(({ key }) => key === code)?.name;
    // A step of a scale may be called just "3".
    const question = this.#questions.of(code);
    return question ? `${question.name}: ${name}` : name ?? (this.#setup.isOpenCoding ? "Note" : "No code fits");
  }

  /** A turn's badges, as [text, style] pairs. */
  tagsOf(sheet, turn) {
    const { marks, in_doubt } = sheet.on(turn);
    const counts = Map.groupBy(marks, (mark) => this.#nameOf(mark.code));
    const tags = [...counts].map(([name, { length }]) => [length > 1 ? `${name} ×${length}` : name, "accent"]);
    if (in_doubt) tags.push(["Unsure", "warning"]);
    if (sheet.suggestionsOn(turn).length) tags.push(["Suggestion", ""]);
    const { missed, extra } = againstGold(sheet, turn);
    return [...tags, ...missed.map((code) => [`Missed: ${this.#nameOf(code)}`, "error"]), ...extra.map((code) => [`Not in gold: ${this.#nameOf(code)}`, "error"])];
  }

  show(sheet, marking) {
    this.#sheet = sheet;
    this.#marking = marking;
    const given = sheet.on(sheet.turn);
    byId("panel-turn").textContent = `Turn ${sheet.turn}`;
    this.#entries.forEach((entry, index) => {
      const code = this.#setup.codes[index];
      const marks = sheet.on(this.#questions.turnFor(sheet, code.key)).marks.filter((candidate) => candidate.code === code.key);
      const toggle = entry.querySelector(".code-toggle");
      toggle.setAttribute("aria-pressed", marks.length > 0);
      toggle.disabled = !marks.length && code.needsEarlierTurn && !marking.hasEarlier;
      const withEvidence = this.#questions.isAboutSession(code.key) ? [] : marks;
      entry.querySelector(".code-evidence").replaceChildren(...withEvidence.map((mark) => this.#evidence(mark, code, marks.length > 1)));
    });
    byId("notes").replaceChildren(...given.marks.filter((mark) => !mark.code).map((mark) => this.#evidence(mark)));
    byId("controls").disabled = !sheet.isEditable;
    byId("doubt").setAttribute("aria-pressed", given.in_doubt);
    Object.assign(byId("remark"), { value: given.note, hidden: !given.note });
    byId("hints").replaceChildren(...this.#gold(), ...sheet.suggestionsOn(sheet.turn).map((found) => this.#suggestion(found)));
    byId("history").replaceChildren(...(sheet.history.length ? [this.#history()] : []));
  }

  /** The active mark's note or, on a turn with no mark, the remark. */
  focusNote() {
    const note = document.querySelector(".evidence.is-active textarea");
    if (!note) return this.#focusRemark();
    note.focus();
    note.setSelectionRange(note.value.length, note.value.length);
  }

  toggleRules() {
    const open = byId("rules").getAttribute("aria-pressed") !== "true";
    byId("rules").setAttribute("aria-pressed", open);
    for (const rules of document.querySelectorAll(".code-rules")) rules.open = open;
  }

  findCode() {
    byId("code-search").hidden = false;
    byId("code-search").focus();
  }

  #focusRemark() {
    byId("remark").hidden = false;
    byId("remark").focus();
  }

  #filterCodes() {
    const words = byId("code-search").value.toLowerCase().split(/\s+/);
    this.#entries.forEach((entry, index) => (entry.hidden = !words.every((word) => this.#nameOf(this.#setup.codes[index].key).toLowerCase().includes(word))));
    for (const heading of document.querySelectorAll("#codes h3")) heading.hidden = words.some(Boolean);
  }

  #takeFoundCode(event) {
    event.preventDefault();
    const found = event.target.value.trim() && this.#entries.find((entry) => !entry.hidden);
    event.target.value = "";
    event.target.blur();
    this.#filterCodes();
    if (found) this.#marking.toggleCode(found.dataset.code);
  }

  #evidence(mark, code = null, isOneOfSeveral = false) {
    const marking = this.#marking;
    const name = this.#nameOf(mark.code);
    const activate = () => {
      marking.active = mark;
      for (const other of document.querySelectorAll(".evidence")) other.classList.toggle("is-active", other === box);
    };
    const note = element("textarea", {
      rows: 1, dir: "auto", maxlength: 10000, "aria-label": code ? `Note on ${name}` : "What went wrong?", placeholder: code ? "Note (n)" : "What went wrong?",
      oninput: () => marking.update(mark, { note: note.value }, { typing: true }),
    });
    note.value = mark.note;
    const against = this.#against(mark);
    const earlier = marking.hasEarlier && button(
      [element("bdi", {}, against ? `Against ${against}` : marking.earlierTurns.length ? "Point at the earlier turn" : "Point at what it goes against"), key("e")],
      () => marking.pointAtEarlierTurn(mark),
      { class: `button small ${!against && code?.needsEarlierTurn ? "wanted" : "quiet"}` },
    );
    const step = mark.step != null && element("div", { class: "evidence-quote" },
      button(element("bdi", {}, marking.titleOf(mark.step)), () => marking.showStep(mark.step), { class: "button quiet small evidence-step", title: "Show this step" }),
      button("×", () => marking.update(mark, { ...NO_QUOTE, step: null }), { "aria-label": "Point at no step" }));
    const quote = mark.quote_side
      ? element("div", { class: "evidence-quote" }, quotation(mark.quote), button("×", () => marking.removeQuote(mark), { "aria-label": "Remove the quote" }))
      : element("p", { class: "help" }, "Select text in the turn to quote it.");
    const head = (!code || isOneOfSeveral) && element("div", { class: "row spread" }, element("strong", { class: "small" }, code ? "Evidence" : name), button("Remove", () => marking.remove(mark)));
    const box = element("div", { class: mark === marking.active ? "evidence is-active" : "evidence", onpointerdown: activate, onfocusin: activate }, head, step, quote, note, earlier && element("div", {}, earlier));
    return box;
  }

  #against({ earlier_turn, earlier_step, against_instructions }) {
    const named = [against_instructions && "the instructions", earlier_turn && `turn ${earlier_turn}`, earlier_step != null && this.#marking.titleOf(earlier_step)];
    return named.filter(Boolean).join(" and ");
  }

  #suggestion(found) {
    const decide = (label, shortcut, act) => button([label, key(shortcut)], act, { class: "button small", disabled: !this.#sheet.isEditable });
    return element("div", { class: "notice stack tight suggestion" },
      element("p", {}, element("strong", {}, this.#nameOf(found.code)), this.#against(found) && ` against ${this.#against(found)}`, `? Suggested by ${found.detector}.`),
      found.note && element("p", { dir: "auto" }, found.note),
      found.quote && quotation(found.quote),
      element("div", { class: "row" }, decide("Accept", "a", () => this.#marking.accept(found)), decide("Reject", "r", () => this.#marking.reject(found))));
  }

  #gold() {
    const gold = this.#sheet.gold?.find(({ turn }) => turn === this.#sheet.turn);
    if (!gold) return [];
    const names = (codes) => codes.map((code) => this.#nameOf(code)).join(", ");
    const { missed, extra } = againstGold(this.#sheet, gold.turn);
    const agrees = !missed.length && !extra.length;
    return [element("div", { class: `notice stack tight ${agrees ? "success" : "warning"}` },
      element("p", {}, element("strong", {}, `Gold answer: ${names(gold.codes) || "no smell"}.`), agrees ? " You agree." : " Yours differs."),
      gold.unsettled.length > 0 && element("p", {}, `Not settled, and not counted: ${names(gold.unsettled)}.`),
      gold.reason && element("p", { class: "as-typed", dir: "auto" }, gold.reason))];
  }

  #history() {
    const entries = this.#sheet.history.map(({ created_at, answer }) => {
      const marks = answer.flatMap(({ turn, marks }) => marks.map((mark) => `turn ${turn}: ${mark.code ? this.#nameOf(mark.code) : mark.note}`));
      const when = new Date(created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const restore = this.#sheet.isEditable && button("Restore", () => this.#marking.restore(answer));
      return element("li", {}, element("div", { class: "row spread" }, element("span", { class: "muted" }, when), restore), element("bdi", {}, marks.join("; ") || "Clean"));
    });
    return element("details", {}, element("summary", {}, `Your submitted answers (${entries.length})`), element("ul", { class: "small" }, entries));
  }
}

function quotation(text) {
  return element("blockquote", { class: "quote", dir: "auto", tabindex: 0 }, text.trim());
}

/** The codes on which the rater's answer differs from a calibration's gold answer, once that is shown. */
export function againstGold(sheet, turn) {
  const gold = sheet.gold?.find((candidate) => candidate.turn === turn);
  if (!gold) return { missed: [], extra: [] };
  const given = [...new Set(sheet.on(turn).marks.map((mark) => mark.code))].filter(Boolean);
  return {
    missed: gold.codes.filter((code) => !given.includes(code)),
    extra: given.filter((code) => !gold.codes.includes(code) && !gold.unsettled.includes(code)),
  };
}
