// Every command with its keys. Keys, buttons, the pile's menu and the list of keys all come from here.

import { ASIDE, DISCARDED, UNSORTED } from "./layout.js";
import { choose } from "./prompts.js";

export function boardCommands({ editor, selection, history, finder, context, view, rules, change, announce }) {
  const command = (id, does, keys, run, shown) => ({ id, does, keys, run, shown });
  const edit = (action) => () => {
    editor.begin();
    return change(action);
  };
  const reverse = (direction) => edit(() => announce(history[direction]() || `There is nothing to ${direction}.`));
  const goToPile = async () => {
    const chosen = await choose("Go to", editor.options(() => true, { trays: true }));
    if (chosen) selection.enter(view.zone(chosen.place));
  };
  const back = () => {
    if (selection.size) selection.clear();
    else if (context.isOpen) context.toggle();
    else finder.clear();
  };
  const fold = () => {
    view.root.querySelector("[data-command=fold]").ariaPressed = view.root.classList.toggle("is-folded");
  };
  const pileMenu = async () => {
    const options = forPiles.map(({ does, keys, shown, run }) => ({ label: does, hint: shown ?? keys[0], run }));
    await (await choose(editor.layout.nameOf(selection.place), options))?.run();
  };
  const forPiles = [
    command("rename", "Rename the pile", ["r"], edit(() => editor.rename())),
    command("describe", "Describe the pile", ["e"], edit(() => editor.describe())),
    command("merge", "Merge the pile into another", ["M"], edit(() => editor.merge()), "Shift+M"),
    command("split", "Split the selected cards off the pile", ["s"], edit(() => editor.split())),
    command("nest", "Put the pile inside another", ["p"], edit(() => editor.nestByName())),
    command("remove", "Remove the pile, and unsort its cards", ["Delete", "X"], edit(() => editor.remove())),
  ];
  return [
    command("move", "Move to a pile, by its name", ["m"], edit(() => editor.moveByName())),
    command("again", "Move to the same pile as last time", ["."], edit(() => editor.moveAgain())),
    command("aside", "Put aside", ["a"], edit(() => editor.moveTo(ASIDE))),
    command("discard", "Discard", ["d"], edit(() => editor.moveTo(DISCARDED))),
    command("unsort", "Back to unsorted", ["u"], edit(() => editor.moveTo(UNSORTED))),
    command("context", "Show or hide the turn in context", ["Enter", "o"], () => context.toggle()),
    command("scrollDown", "Scroll the context down", ["]"], () => context.scroll(1)),
    command("scrollUp", "Scroll the context up", ["["], () => context.scroll(-1)),
    rules.can_find_alike && command("alike", "Cards like this one", ["l"], () => finder.showAlike()),
    rules.can_create && command("create", "New pile, with the selected cards", ["n"], edit(() => editor.create())),
    ...(rules.can_create ? forPiles : []),
    command("down", "Next card", ["ArrowDown", "j"], () => selection.stepCard(1), "↓ or j"),
    command("up", "Previous card", ["ArrowUp", "k"], () => selection.stepCard(-1), "↑ or k"),
    command("first", "Top of the pile", ["Home"], () => selection.enter(selection.zone)),
    command("last", "Bottom of the pile", ["End"], () => selection.stepCard(Infinity)),
    command("right", "Next pile", ["ArrowRight"], () => selection.stepPile(1), "→"),
    command("left", "Previous pile", ["ArrowLeft"], () => selection.stepPile(-1), "←"),
    command("go", "Go to a pile, by its name", ["g"], goToPile),
    command("unsorted", "Go to the unsorted cards", ["i"], () => selection.enter(view.zone(UNSORTED))),
    command("fold", "Fold the piles to their names, or unfold them", ["f"], fold),
    command("search", "Search", ["/"], () => finder.focus()),
    command("toggle", "Select this card, or let go of it", ["Space", "x"], () => selection.toggle()),
    command("more", "Select downwards", ["Shift+ArrowDown", "J"], () => selection.stepCard(1, { extend: true }), "Shift+↓"),
    command("less", "Select upwards", ["Shift+ArrowUp", "K"], () => selection.stepCard(-1, { extend: true }), "Shift+↑"),
    command("all", "Select all that the pile shows", ["Ctrl+a"], () => selection.selectPile()),
    command("back", "Let go, close the context, end the search", ["Escape"], back),
    command("undo", "Undo", ["z", "Ctrl+z"], reverse("undo")),
    command("redo", "Redo", ["Z", "Ctrl+Shift+z", "Ctrl+y"], reverse("redo"), "Shift+Z"),
    command("pileMenu", "", [], pileMenu),
    command("showAll", "", [], () => finder.clear()),
  ].filter(Boolean);
}
