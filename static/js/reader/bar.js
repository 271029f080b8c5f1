// The bar above the session, and the notices under it.
import { element } from "../dom.js";
import { againstGold } from "./inspector.js";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function showBar(reader) {
  const { sheet, setup, queue } = reader;
  Object.assign(byId("progress"), { value: reader.done, max: Math.max(setup.total, reader.done, 1) });
  byId("progress-text").textContent = `${reader.done.toLocaleString()} of ${Math.max(setup.total, reader.done).toLocaleString()} done`;
  byId("about").textContent = sheet ? [counted(sheet.data.turns.length, "turn"), sheet.data.language, sheet.data.session].filter(Boolean).join(" · ") : "";
  byId("back").disabled = !queue.neighbour(sheet, -1);
  byId("forward").disabled = !queue.neighbour(sheet, 1);
  byId("undo").disabled = !sheet?.canUndo;
  byId("skip").disabled = !sheet?.isEditable || sheet.state !== "open";
  byId("submit").disabled = !reader.maySubmit;
  byId("submit").firstChild.textContent = sheet ? submitLabel(sheet, setup) : "Submit";
  const isRefused = queue.sheets.some((known) => known.refusal);
  const unsaved = isRefused ? ["error", "Not saved"] : reader.saving.holdsTypedText ? ["", "Saving…"] : null;
  byId("unsaved").replaceChildren(...(unsaved ? [element("span", { class: `badge ${unsaved[0]}` }, unsaved[1])] : []));
}

function submitLabel(sheet, setup) {
  if (sheet.locked || (sheet.state === "submitted" && !sheet.isRevised)) return "Continue";
  if (sheet.isRevised) return "Submit revision";
  return sheet.marks.length ? `Submit ${counted(sheet.marks.length, setup.isOpenCoding ? "note" : "mark")}` : "Submit as clean";
}

export function showNotices(reader) {
  const refused = reader.queue.sheets.filter((sheet) => sheet.refusal).map((sheet) => refusalNotice(reader, sheet));
  const [level, text] = (reader.sheet && !reader.sheet.refusal && standing(reader.sheet)) || [];
  const earlier = reader.earlierRefusals.map((message) => notice("error", `A change from another tab, or from before a reload, was not saved. ${message}`));
  byId("notices").replaceChildren(...earlier, ...refused, ...(text ? [notice(level, text)] : []));
}

function standing(sheet) {
  if (sheet.gold) {
    const agreed = sheet.gold.filter(({ turn }) => Object.values(againstGold(sheet, turn)).every((codes) => !codes.length)).length;
    return [agreed === sheet.gold.length ? "success" : "warning", `You agree with the gold answer on ${agreed} of ${counted(sheet.gold.length, "turn")}. Each turn's answer is in the panel.`];
  }
  if (sheet.locked) return ["", `${sheet.locked} Your answer is locked.`];
  if (sheet.isRevised) return ["warning", "Your changes are saved, but your earlier answer counts until you submit them."];
  if (sheet.state === "submitted") return ["", "You have submitted this session. You can change it and submit it again; the earlier answer is kept."];
  return sheet.state === "skipped" ? ["", `You skipped this session: ${sheet.data.skip_reason}. Marking or submitting it takes it back.`] : null;
}

function refusalNotice(reader, sheet) {
  const act = (label, onclick) => element("button", { class: "button small", onclick }, label);
  const which = sheet === reader.sheet ? "Not saved." : `Your answer on ${sheet.data.session} was not saved.`;
  const keep = sheet.refusal.code === "stale" && act("Keep this tab's answer", () => reader.reload(sheet, { keepAnswer: true }));
  return notice("error", `${which} ${sheet.refusal.message}`, act("Load the saved answer", () => reader.reload(sheet)), keep);
}

function notice(level, text, ...buttons) {
  return element("div", { class: `notice row ${level}` }, element("span", {}, text), ...buttons);
}

/** What stands in the session's place while it loads. */
export function showWaiting(error = null) {
  const signIn = [401, 403].includes(error?.status) && element("a", { href: "/sign-in/", target: "_blank" }, "Sign in again");
  const parts = signIn ? [signIn, " to go on. Your work is kept in this browser."] : [error ? `${error.message} Trying again…` : "Loading…"];
  byId("waiting").replaceChildren(...parts);
}
