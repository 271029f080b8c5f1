import { bindKeys } from "./keys.js";

document.getElementById("whole").addEventListener("click", () => {
  for (const turn of document.querySelectorAll(".split-turn")) turn.classList.toggle("whole");
});

// Each button names its own key. A key that is held down would answer the next sessions unseen.
bindKeys(
  [...document.querySelectorAll(".split-edits .button")].map((button) => ({
    keys: [button.querySelector("kbd").textContent],
    does: button.firstChild.textContent,
    run: (_, event) => event.repeat || button.click(),
  })),
);
