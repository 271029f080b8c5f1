// What a rater can do to the answer on the current turn. Keys and buttons both come here.
import { toast } from "../dialogs.js";
import { selectedQuote } from "./offsets.js";
import { pickTurn } from "./prompts.js";
import { NO_QUOTE, newMark } from "./sheet.js";

export class Marking {
  #codes; #sheet; #transcript; #diffs; #onChange; #onTurn; #active = null;

  /** `onChange` gets `{typing}` after each edit, and `{focus}` when a note is to be written. */
  constructor(codes, transcript, diffs, { onChange, onTurn }) {
    this.#codes = codes;
    this.#sheet = transcript.sheet;
    this.#transcript = transcript;
    this.#diffs = diffs;
    this.#onChange = onChange;
    this.#onTurn = onTurn;
  }

  /** The mark that a quote, a note or an earlier turn goes to: the last one touched on this turn. */
  get active() {
    const { marks } = this.#sheet.on(this.#sheet.turn);
    return marks.includes(this.#active) ? this.#active : marks.at(-1);
  }

  set active(mark) {
    this.#active = mark;
  }

  get earlierTurns() {
    return this.#sheet.data.turns.filter((number) => number < this.#sheet.turn);
  }

  toggleCode(key) {
    const quote = this.#takeSelection();
    const given = this.#sheet.on(this.#sheet.turn).marks.find((mark) => mark.code === key);
    if (given) return quote && quote.quote_start !== given.quote_start ? this.update(given, quote) : this.remove(given);
    const code = this.#codes.find((candidate) => candidate.key === key);
    if (code.needsEarlierTurn && !this.earlierTurns.length) return toast(`${code.name} needs an earlier turn, and this is the first.`, "warning");
    this.#add({ ...quote, code: key });
  }

  addNote() {
    const quote = this.#takeSelection();
    const blank = this.#sheet.on(this.#sheet.turn).marks.find((mark) => !mark.code && !mark.note.trim());
    if (blank) this.update(blank, quote ?? {}, { focus: true });
    else this.#add({ ...quote }, { focus: true });
  }

  remove(mark = this.active) {
    if (mark) this.#edit(({ marks }) => marks.splice(marks.indexOf(mark), 1));
  }

  update(mark, fields, options = {}) {
    this.#active = mark;
    this.#edit(() => Object.assign(mark, newMark({ ...mark, ...fields })), options, options.typing && mark);
  }

  removeQuote(mark) {
    this.update(mark, NO_QUOTE);
  }

  /** A selection goes by itself to an active mark that has no quote. To replace a quote takes a key. */
  attachSelection({ replacing }) {
    const quote = this.#selection();
    if (quote && this.active && (replacing || !this.active.quote_side)) this.update(this.active, replacing ? this.#takeSelection() : quote);
    else if (replacing) toast(quote ? "Mark the turn first, and the quote goes with the mark." : "Select some text of the session first.", "warning");
  }

  async pointAtEarlierTurn(mark = this.active) {
    if (!mark) return toast("Mark the turn first, then point at the earlier turn.", "warning");
    const earlier = this.earlierTurns;
    if (!earlier.length) return toast("This is the session's first turn.", "warning");
    const likely = mark.earlier_turn ?? this.#diffs.revisedIn(this.#sheet.turn) ?? earlier.at(-1);
    const number = await pickTurn("Which earlier turn does it go against?", this.#transcript, earlier, likely, "None");
    if (number !== null) this.update(mark, { earlier_turn: number || null });
  }

  toggleDoubt() {
    this.#edit((given) => (given.in_doubt = !given.in_doubt));
  }

  writeRemark(text) {
    this.#edit((given) => (given.note = text), { typing: true }, `remark ${this.#sheet.turn}`);
  }

  accept(suggestion = this.#sheet.suggestionsOn(this.#sheet.turn)[0]) {
    // The detector's reason is not the rater's note.
    if (suggestion) this.#add({ ...suggestion, note: "" });
  }

  reject(suggestion = this.#sheet.suggestionsOn(this.#sheet.turn)[0]) {
    if (suggestion) this.#edit(({ rejected }) => rejected.push(suggestion.code));
  }

  restore(answer) {
    this.#edit(() => (this.#sheet.answer = structuredClone(answer)));
  }

  #add(fields, options) {
    this.#active = newMark(fields);
    this.#edit(({ marks }) => marks.push(this.#active), options);
  }

  #edit(change, options = {}, group = null) {
    if (!this.#sheet.isEditable) return toast(this.#sheet.locked || this.#sheet.refusal.message, "warning");
    this.#sheet.edit(change, group);
    this.#onChange(options);
  }

  /** Makes the selection's turn the current one, since the selection may have been made with the browser's Find. */
  #selection() {
    const quote = selectedQuote(this.#transcript.root);
    if (quote) this.#onTurn(quote.turn);
    return quote;
  }

  #takeSelection() {
    const quote = this.#selection();
    if (quote) getSelection().removeAllRanges();
    return quote;
  }
}
