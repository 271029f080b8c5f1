import { element } from "./dom.js";

export function toast(text, level = "error") {
  const toasts = document.getElementById("toasts");
  if ([...toasts.children].some((shown) => shown.textContent === text)) return;
  const notice = element("p", { class: `notice ${level}` }, text);
  toasts.append(notice);
  setTimeout(() => notice.remove(), level === "error" ? 9000 : 4000);
}

/** Shows a modal form, and resolves to its FormData, or to null when it is dismissed. */
export function ask(title, content, submitLabel = null, { isDangerous = false } = {}) {
  const cancel = element("button", { class: "button", type: "button", onclick: () => dialog.close() }, submitLabel ? "Cancel" : "Close");
  const submit = submitLabel && element("button", { class: `button primary${isDangerous ? " danger" : ""}`, value: "yes" }, submitLabel);
  const form = element("form", { method: "dialog", class: "stack" }, element("h2", {}, title), content, element("div", { class: "row end" }, cancel, submit));
  const dialog = element("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      resolve(dialog.returnValue === "yes" ? new FormData(form) : null);
      dialog.remove();
    });
  });
}
