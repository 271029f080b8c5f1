// What every page does: confirming, copying, following links to folded steps, submitting on change, and showing htmx's failures.
import { csrfToken } from "./api.js";
import { ask, toast } from "./dialogs.js";
import { element, unfold } from "./dom.js";
import { isChanged, keepTypedWork, noteSent } from "./typed-work.js";
import { hasWaiting, sendWaiting, watchWaitingWork } from "./waiting-work.js";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.confirm) return event.defaultPrevented || noteSent(form);
  event.preventDefault();
  // What needs confirming may lock work, so the work that waits must arrive first.
  await sendWaiting();
  if (hasWaiting()) return toast("Some of your work has not reached the server yet. Try again when it has.");
  const label = event.submitter?.textContent.trim() ?? "Continue";
  const isDangerous = event.submitter?.classList.contains("danger");
  if (!(await ask(`${label}?`, element("p", {}, form.dataset.confirm), label, { isDangerous }))) return;
  noteSent(form);
  form.submit();
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-guards]");
  if (!link || !isChanged(document.getElementById(link.dataset.guards))) return;
  event.preventDefault();
  if (await ask("Leave without saving?", element("p", {}, "Your answers here count only once they are saved."), "Leave")) location.assign(link.href);
});

keepTypedWork();
// By then the page's own scripts have claimed their outboxes.
addEventListener("DOMContentLoaded", watchWaitingWork);

document.addEventListener("change", (event) => {
  if (event.target.closest("[data-submit-on-change]")) event.target.form.requestSubmit();
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    toast("Copied.", "success");
  } catch {
    toast("It is selected: copy it with your keyboard.", "warning");
  }
});

document.addEventListener("click", async (event) => {
  const url = event.target.closest("[data-file-history]")?.dataset.fileHistory;
  if (url) (await import("./file-history.js")).showFileHistory(url);
});

function unfoldTarget() {
  const target = document.querySelector(":target");
  if (target?.matches("details")) unfold(target), target.scrollIntoView();
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

document.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["X-CSRFToken"] = csrfToken();
});
document.addEventListener("htmx:beforeSwap", (event) => {
  // An expired sign-in is answered with the sign-in page, which must not land inside this one.
  if (new URL(event.detail.xhr.responseURL).pathname !== "/sign-in/") return;
  event.detail.shouldSwap = false;
  toast("Your sign-in has expired. Sign in again in another tab, then try again.");
});
document.addEventListener("htmx:sendError", () => toast("The server cannot be reached."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isJson = xhr.getResponseHeader("Content-Type")?.includes("json");
  toast(isJson ? JSON.parse(xhr.responseText).detail : `The server answered with status ${xhr.status}.`);
});
