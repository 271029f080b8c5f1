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
