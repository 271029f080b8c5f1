// A dialog with a file's edits across the session, and what they come to between two turns.
import { request } from "./api.js";
import { ask, toast } from "./dialogs.js";
import { element, fromServer } from "./dom.js";

/** With no `file` it opens on the one edited last. `onPick` gets the step of the page that a link leads to. */
export async function showFileHistory(url, file = "", onPick = () => {}) {
	const body = element("div", { class: "stack tight" });
	const controls = element("div", { class: "row" });
	let latest = 0;

	function choice(label, name, values, history) {
		const options = values.map((value) =>
			element("option", { value, selected: value === history[name] }, value),
		);
		const keeps =
			name === "file"
				? {}
				: { file: history.file, first: history.first, last: history.last };
		const onchange = ({ target }) =>
			load({ ...keeps, [name]: target.value }, name);
		return element(
			"label",
			{ class: "field" },
			label,
			element("select", { name, onchange }, options),
		);
	}

	async function load(query, focused) {
		const asked = ++latest;
		try {
			const history = await request(
				"GET",
				`${url}?${new URLSearchParams(query)}`,
			);
			if (asked !== latest) return false;
			controls.replaceChildren(
				choice("File", "file", history.files, history),
				choice("From turn", "first", history.turns, history),
				choice("To turn", "last", history.turns, history),
			);
			controls.querySelector(`[name=${focused}]`).focus();
			body.replaceChildren(fromServer(history.html));
			return true;
		} catch (error) {
			toast(error.message, "warning");
			return false;
		}
	}

	body.addEventListener("click", ({ target }) => {
		const link = target.closest("a[href^='#']");
		if (!link) return;
		body.closest("dialog").close();
		onPick(document.getElementById(link.hash.slice(1)));
	});
	if (!(await load({ file }, "file"))) return;
	ask("File history", [controls, body]);
	body.closest("dialog").classList.add("wide", "file-history");
}
