// Sends the form with XMLHttpRequest because, unlike fetch, it reports how much of a large upload has gone.
import { toast } from "../dialogs.js";

const form = document.getElementById("upload");
const [bar, status, button] = ["progress", "[role=status]", "button"].map((selector) => form.querySelector(selector));
const warnOfLeaving = (event) => event.preventDefault();

function setBusy(isBusy) {
  button.disabled = isBusy;
  bar.hidden = !isBusy;
  status.textContent = "";
  window[isBusy ? "addEventListener" : "removeEventListener"]("beforeunload", warnOfLeaving);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const upload = new XMLHttpRequest();
  upload.upload.addEventListener("progress", ({ loaded, total }) => {
    bar.value = loaded / total;
    status.textContent = loaded < total ? `${Math.floor(bar.value * 100)}% sent` : "Reading the first conversations…";
  });
  upload.addEventListener("loadend", () => {
    setBusy(false);
    if (upload.status === 200 && upload.responseURL !== location.href) location.assign(upload.responseURL);
    else toast(failure(upload));
  });
  upload.open("POST", location.href);
  upload.responseType = "document";
  upload.send(new FormData(form));
  setBusy(true);
});

function failure(upload) {
  if (upload.status === 0) return "The upload was broken off. Nothing was imported; try again.";
  if (upload.status === 413) return "The server, or a proxy before it, refuses an upload of this size.";
  const told = upload.response?.querySelector("[role=alert], main p:not(:empty)")?.textContent;
  return told ?? `The server answered with status ${upload.status}.`;
}
