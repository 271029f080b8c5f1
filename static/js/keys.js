// Keyboard shortcuts, and the list of them that `?` shows.
import { ask } from "./dialogs.js";
import { element } from "./dom.js";

const TYPING = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=button])";

/** On a Cyrillic, Greek or other layout, a letter counts as the Latin one on the same key. */
function inLatin({ key, code, shiftKey }) {
  if (!/^[^\x00-\x7f]$/u.test(key) || !/^Key[A-Z]$/.test(code)) return key;
  return shiftKey ? code[3] : code[3].toLowerCase();
}

/** As in `j`, `J`, `Enter`, `Space`, `Shift+ArrowDown` or `Ctrl+z`. Ctrl is also the Mac's Command key. */
function nameOf(event) {
  const key = event.key === " " ? "Space" : inLatin(event);
  const control = event.ctrlKey || event.metaKey;
  const shift = event.shiftKey && (key.length > 1 || control);
  return `${control ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shift ? "Shift+" : ""}${control && key.length === 1 ? key.toLowerCase() : key}`;
}

/**
 * Each binding is `{keys, does, run}`, with `whileTyping` if it also works in a field, and `shown` if the list should
 * name its keys otherwise ("1–9"). `run` gets the key's name and the event. Returns a function that shows the list.
 */
export function bindKeys(bindings) {
  const showHelp = () => ask("Keys", element("dl", { class: "facts" }, all.flatMap(describe)));
  const all = [...bindings, { keys: ["?"], does: "Show this list", run: showHelp }];
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || !event.key || document.querySelector("dialog:modal")) return;
    const name = nameOf(event);
    if (["Enter", "Space"].includes(name) && event.target.matches("a, button, summary, input")) return;
    const binding = all.find(({ keys, whileTyping }) => keys.includes(name) && (whileTyping || !event.target.matches(TYPING)));
    if (!binding) return;
    event.preventDefault();
    binding.run(name, event);
  });
  return showHelp;
}

function describe({ keys, shown, does }) {
  const caps = (shown ? [shown] : keys).map((key) => element("kbd", {}, key));
  return [element("dt", { class: "row" }, caps), element("dd", {}, does)];
}
