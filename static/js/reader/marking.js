// What a rater can do to the answer on the current turn. Keys and buttons both come here.
import { toast } from "../dialogs.js";
import { selectedQuote } from "./offsets.js";
import { pickAnswer, pickOffended } from "./prompts.js";
import { NO_QUOTE, newMark } from "./sheet.js";
import { titleOf } from "./transcript.js";

const isAt = (mark, place) => (mark.step ?? null) === place.step && (!place.quote_side || (mark.quote_side === place.quote_side && mark.quote_start === place.quote_start));
const hasRoomFor = (mark, place) => !mark.quote_side && (mark.step ?? place.step) === place.step;

export class Marking {
  #codes; #questions; #sheet; #transcript; #diffs; #cursor; #onChange; #onTurn; #active = null;

  /** `onChange` gets `{typing}` after each edit, and `{focus}` when a note is to be written. */
  constructor(codes, questions, transcript, diffs, cursor, { onChange, onTurn }) {
    this.#codes = codes;
    this.#questions = questions;
    this.#sheet = transcript.sheet;
    this.#transcript = transcript;
    this.#diffs = diffs;
    this.#cursor = cursor;
    this.#onChange = onChange;
    this.#onTurn = onTurn;
  }

  /** The mark that a quote, a note or an earlier turn goes to: the last one touched on this turn. */
  get active() {
    const marks = this.#sheet.on(this.#sheet.turn).marks.filter(({ code }) => !this.#questions.isAboutSession(code));
    return marks.includes(this.#active) ? this.#active : marks.at(-1);
  }

  set active(mark) {
    this.#active = mark;
  }

  get earlierTurns() {
    return this.#sheet.data.turns.filter((number) => number < this.#sheet.turn);
  }

  /** Whether the turn has anything to offend against: an earlier turn, a step, or standing instructions. */
  get hasEarlier() {
    return this.earlierTurns.length > 0 || this.#transcript.hasInstructions || Boolean(this.#transcript.turns.get(this.#sheet.turn).querySelector(".step"));
  }

  /** At a place that the code does not mark yet, this adds a piece of evidence. At none, it takes the code off. */
  toggleCode(key) {
    const place = this.#questions.isAboutSession(key) ? null : this.#takePlace();
    const home = this.#questions.turnFor(this.#sheet, key);
    const given = this.#sheet.on(home).marks.filter((mark) => mark.code === key);
    if (given.length && !place) return this.#edit((turn) => (turn.marks = turn.marks.filter((mark) => mark.code !== key)), {}, null, home);
    const same = given.find((mark) => isAt(mark, place));
    if (same) return this.remove(same);
    const vague = given.find((mark) => hasRoomFor(mark, place));
    if (vague) return this.update(vague, place);
    const code = this.#codes.find((candidate) => candidate.key === key);
    if (code.needsEarlierTurn && !this.hasEarlier) return toast(`${code.name} needs an earlier turn, and this is the first.`, "warning");
    this.#add({ ...place, code: key });
  }

  /** Asks the turn's open questions one after another, and on the last turn the session's. If none is open, asks all again. */
  async answerQuestions() {
    const sheet = this.#sheet;
    if (!sheet.isEditable) return this.#refuse();
    const open = this.#questions.exclusive.filter((question) => !this.#questions.answer(sheet, question));
    const due = open.filter(({ unit }) => unit === "turn" || sheet.turn === sheet.data.turns.at(-1));
    for (const question of [due, open, this.#questions.exclusive].find(({ length }) => length)) {
      const given = this.#questions.answer(sheet, question);
      const codes = this.#codes.filter(({ key }) => question.codes.includes(key));
      const key = await pickAnswer(`${question.name}: ${question.unit === "session" ? "the whole session" : `turn ${sheet.turn}`}`, codes, given);
      if (!key) return;
      if (key !== given) this.toggleCode(key);
    }
  }

  addNote() {
    const place = this.#takePlace();
    const blank = this.#sheet.on(this.#sheet.turn).marks.find((mark) => !mark.code && !mark.note.trim());
    if (blank) this.update(blank, place ?? {}, { focus: true });
    else this.#add({ ...place }, { focus: true });
  }

  remove(mark = this.active) {
    if (mark) this.#edit(({ marks }) => marks.splice(marks.indexOf(mark), 1));
  }

  update(mark, fields, options = {}) {
    this.#active = mark;
    const next = newMark({ ...mark, ...fields });
    // A mark that moves to an earlier step cannot go on offending against a later one.
    if (next.step !== null && next.earlier_step >= next.step) next.earlier_step = null;
    this.#edit(() => Object.assign(mark, next), options, options.typing && mark);
  }

  removeQuote(mark) {
    this.update(mark, NO_QUOTE);
  }

  /** A selection goes by itself to an active mark that has no quote. To replace a quote takes a key. */
  attachSelection({ replacing }) {
    const place = replacing ? this.#takePlace() : this.#selection();
    if (place && this.active && (replacing || hasRoomFor(this.active, place))) this.update(this.active, place);
    else if (replacing) toast(place ? "Mark the turn first, and the quote goes with the mark." : "Select some text of the session first.", "warning");
  }

  async pointAtEarlierTurn(mark = this.active) {
    if (!mark) return toast("Mark the turn first, then point at the earlier turn.", "warning");
    const turns = this.earlierTurns;
    const steps = this.#transcript.stepsOf(this.#sheet.turn).filter(({ index }) => index < (mark.step ?? Infinity));
    if (!turns.length && !steps.length && !this.#transcript.hasInstructions) return toast("This is the session's first turn.", "warning");
    const offended = await pickOffended(this.#transcript, { turns, steps, mark, likelyTurn: this.#diffs.revisedIn(this.#sheet.turn) ?? turns.at(-1) });
    if (offended) this.update(mark, offended);
  }

  /** What a step of the current turn is called. */
  titleOf(index) {
    const step = this.#transcript.step(this.#sheet.turn, index);
    return step ? titleOf(step) : "a step";
  }

  showStep(index) {
    const step = this.#transcript.step(this.#sheet.turn, index);
    if (step) this.#cursor.goTo(step);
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
    const rivals = this.#questions.rivalsOf(fields.code);
    const add = (turn) => (turn.marks = [...turn.marks.filter(({ code }) => !rivals.includes(code)), this.#active]);
    this.#edit(add, options, null, this.#questions.turnFor(this.#sheet, fields.code));
  }

  #refuse() {
    toast(this.#sheet.locked || this.#sheet.refusal.message, "warning");
  }

  #edit(change, options = {}, group = null, turn = this.#sheet.turn) {
    if (!this.#sheet.isEditable) return this.#refuse();
    this.#sheet.edit(change, group, turn);
    this.#onChange(options);
  }

  /** Makes the selection's turn the current one, since the selection may have been made with the browser's Find. */
  #selection() {
    const quote = selectedQuote(this.#transcript.root);
    if (quote) this.#onTurn(quote.turn);
    return quote;
  }

  /** The selected text, or else the step that the cursor is at. */
  #takePlace() {
    const quote = this.#selection();
    if (quote) getSelection().removeAllRanges();
    const step = this.#cursor.place;
    return quote ?? (step?.turn === this.#sheet.turn ? { ...step, ...NO_QUOTE } : null);
  }
}
