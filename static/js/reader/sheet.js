// One assignment as this tab knows it: the session, the answer so far, and what can be undone.

export const NO_QUOTE = { quote: "", quote_side: "", quote_start: null, quote_end: null };

export function newMark(fields) {
  const mark = { code: "", note: "", step: null, earlier_turn: null, earlier_step: null, against_instructions: false, ...NO_QUOTE };
  for (const name of Object.keys(mark)) mark[name] = fields[name] ?? mark[name];
  return mark;
}

// The server refuses NUL and half a character, either of which a paste can bring.
const storable = (text) => (text.toWellFormed?.() ?? text).replaceAll("\0", "");

export class Sheet {
  #undone = []; #done = []; #lastGroup = null;

  constructor(data) {
    this.data = data;
    this.id = data.id;
    this.state = data.state;
    this.revision = data.revision;
    this.seconds = data.seconds;
    this.gold = data.gold;
    this.locked = data.locked;
    this.history = data.history;
    this.isRevised = data.state === "submitted" && data.has_draft;
    this.answer = structuredClone(data.answer);
    this.turn = data.turns[0];
    this.refusal = null;
  }

  get isEditable() {
    return !this.locked && !this.refusal;
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get marks() {
    return this.answer.flatMap(({ turn, marks }) => marks.map((mark) => ({ turn, mark })));
  }

  on(turn) {
    return this.answer.find((given) => given.turn === turn) ?? { turn, marks: [], in_doubt: false, note: "", rejected: [] };
  }

  /** The suggestions on a turn that are neither accepted nor rejected. */
  suggestionsOn(turn) {
    const { marks, rejected } = this.on(turn);
    const decided = [...marks.map((mark) => mark.code), ...rejected];
    return this.data.suggestions.filter((found) => found.turn === turn && !decided.includes(found.code));
  }

  /** Changes the answer on a turn. Edits in a row with the same `group`, such as typing, undo as one. */
  edit(change, group = null, turn = this.turn) {
    if (!group || group !== this.#lastGroup) this.#done.push(this.#snapshot());
    this.#lastGroup = group;
    this.#undone = [];
    const given = this.on(turn);
    if (!this.answer.includes(given)) this.answer.push(given);
    change(given);
  }

  undo() {
    return this.#step(this.#done, this.#undone);
  }

  redo() {
    return this.#step(this.#undone, this.#done);
  }

  #step(from, to) {
    if (!from.length) return false;
    const { answer, turn } = from.pop();
    to.push({ answer: this.answer, turn });
    Object.assign(this, { answer, turn });
    this.#lastGroup = null;
    return true;
  }

  #snapshot() {
    return { answer: structuredClone(this.answer), turn: this.turn };
  }

  /** The server takes a quote's text from its offsets, since the page shows it without its Markdown. */
  toSend() {
    return this.answer.map((given) => ({
      ...given,
      note: storable(given.note),
      marks: given.marks.map((mark) => ({ ...mark, note: storable(mark.note), quote: "" })),
    }));
  }
}
