// Keeps the slider, the number field and the suggested cuts in step. htmx fetches the clusters for the number.

const field = document.getElementById("cut-number");
const slider = document.getElementById("cut-slider");

function cutAt(clusters) {
  field.value = slider.value = clusters;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

slider.addEventListener("input", () => cutAt(slider.value));
field.addEventListener("input", () => (slider.value = field.value));
for (const button of document.querySelectorAll("[data-cut]")) {
  button.addEventListener("click", () => cutAt(button.dataset.cut));
}

// A figure takes the server longer than the list does. The last one stays, dimmed, until that of the latest cut is there.
function redraw(image) {
  const wanted = `?clusters=${document.getElementById("cut").dataset.clusters}`;
  const isCurrent = image.src.endsWith(wanted);
  image.classList.toggle("is-outdated", !isCurrent || !image.complete);
  if (!isCurrent && image.complete) image.src = image.src.replace(/\?.*/, wanted);
}

for (const image of document.querySelectorAll("#cut img")) {
  image.addEventListener("load", () => redraw(image));
  document.addEventListener("htmx:afterSettle", () => redraw(image));
}
