// The conversation page's keys, and the place that a new note points at.
import { bindKeys } from "./keys.js";
import { selectedQuote } from "./reader/offsets.js";

const QUOTE_FIELDS = ["quote_side", "quote_start", "quote_end", "step"];
const turns = document.getElementById("turns");
const form = document.getElementById("note");

function pointAt(turn, quote) {
	form.elements.turn.value = turn;
	for (const name of QUOTE_FIELDS) {
		form.elements[name].value = quote?.[name] ?? "";
	}
	const shown = document.getElementById("note-quote");
	shown.textContent = quote?.quote.slice(0, 200) ?? "";
	shown.hidden = !quote;
}

function takeSelection() {
	const quote = selectedQuote(turns);
	if (quote) pointAt(quote.turn, quote);
	return quote;
}

function beginNote() {
	if (!takeSelection() && !form.elements.text.value) {
		const inView = [...turns.querySelectorAll("article.turn")].find(
			(turn) => turn.getBoundingClientRect().bottom > innerHeight / 4,
		);
		if (inView) pointAt(inView.dataset.turn);
	}
	form.elements.text.focus();
}

if (form) {
	// The browser settles a click's selection after this event.
	turns.addEventListener("pointerup", () => setTimeout(takeSelection));
	form.elements.turn.addEventListener("input", ({ target }) =>
		pointAt(target.value),
	);
}

bindKeys([
	{
		keys: ["h"],
		does: "Show a file's history",
		run: () => document.getElementById("files")?.click(),
	},
	{
		keys: ["n"],
		does: "Make a note on the selected text, or on the turn in view",
		run: () => form && beginNote(),
	},
]);
