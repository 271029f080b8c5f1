// The rater's sessions: those opened so far, in order, and the next one, loaded ahead.
import { request } from "../api.js";
import { Sheet } from "./sheet.js";

const SHEETS_KEPT = 12;
const RETRY_MS = 1500;

export class Queue {
  #setup; #sheets = new Map(); #opened; #loading = null; #onTrouble; #mustKeep;

  /** `onTrouble` hears of each failure that will be retried. `mustKeep` says that a sheet has unsent work. */
  constructor(setup, { onTrouble, mustKeep }) {
    this.#setup = setup;
    this.#opened = setup.opened;
    this.#onTrouble = onTrouble;
    this.#mustKeep = mustKeep;
  }

  get sheets() {
    return [...this.#sheets.values()];
  }

  known(id) {
    return this.#sheets.get(id);
  }

  /** The id that comes `step` places from the sheet. With no sheet, counts from just past the last. */
  neighbour(sheet, step) {
    return this.#opened[(sheet ? this.#opened.indexOf(sheet.id) : this.#opened.length) + step];
  }

  async open(id) {
    return this.known(id) ?? this.reload(id);
  }

  async reload(id) {
    return this.#keep(await this.#patiently("GET", `${this.#setup.assignmentsUrl}${id}/`));
  }

  /** The first session still to do other than `current`, or null. Calling it early is what loads it ahead. */
  async next(current = null) {
    const waiting = () => this.sheets.find((sheet) => sheet !== current && sheet.state === "open" && sheet.isEditable);
    while (!waiting()) {
      this.#loading ??= this.#take().finally(() => (this.#loading = null));
      if (!(await this.#loading)) return waiting() ?? null;
    }
    return waiting();
  }

  async #take() {
    // The server may not have had the submits of these yet.
    const data = await this.#patiently("POST", this.#setup.nextUrl, { besides: [...this.#sheets.keys()].slice(-500) });
    return data.id ? (this.known(data.id) ?? this.#keep(data)) : null;
  }

  #keep(data) {
    const spent = this.sheets.filter((sheet) => sheet.state !== "open" && !sheet.refusal && !this.#mustKeep(sheet));
    for (const sheet of spent.slice(0, -SHEETS_KEPT)) this.#sheets.delete(sheet.id);
    if (!this.#opened.includes(data.id)) this.#opened.push(data.id);
    this.#sheets.set(data.id, new Sheet(data));
    return this.known(data.id);
  }

  async #patiently(method, url, body) {
    for (;;) {
      try {
        return await request(method, url, body);
      } catch (error) {
        if ([400, 404, 409].includes(error.status)) throw error;
        this.#onTrouble(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }
}
