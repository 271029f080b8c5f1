// What was typed into a form and never saved comes back when its page is opened again in this tab.
import { toast } from "./dialogs.js";

const PREFIX = "smellsort:typed:";
const LAST_SENT = "smellsort:last-sent";
const UNKEPT = ["hidden", "password", "file", "submit", "button", "fieldset"];
const user = document.body.dataset.user;
const sent = new WeakSet();

const forms = () => [...document.querySelectorAll("main form[method=post]")];
const fieldsOf = (form) =>
	[...form.elements].filter(
		(field) => field.name && !UNKEPT.includes(field.type),
	);
const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const nameOf = (field) =>
	isTick(field) ? `${field.name}=${field.value}` : field.name;
const current = (field) => (isTick(field) ? field.checked : field.value);

function keyOf(form) {
	const names = [...new Set(fieldsOf(form).map((field) => field.name))];
	return `${PREFIX}${user}:${location.pathname}:${form.getAttribute("action")}:${names}`;
}

function original(field) {
	if (isTick(field)) return field.defaultChecked;
	if (!field.options) return field.defaultValue;
	const options = [...field.options];
	return (options.find((option) => option.defaultSelected) ?? options[0])
		?.value;
}

function remember() {
	for (const form of forms()) {
		const changed = fieldsOf(form).filter(
			(field) => current(field) !== original(field),
		);
		const values = changed.map((field) => [
			nameOf(field),
			original(field),
			current(field),
		]);
		if (!values.length) sessionStorage.removeItem(keyOf(form));
		else sessionStorage.setItem(keyOf(form), JSON.stringify(values));
		if (sent.has(form)) sessionStorage.setItem(LAST_SENT, keyOf(form));
	}
}

/** A field that someone else has changed meanwhile keeps their value. */
function restore(form) {
	const values = JSON.parse(sessionStorage.getItem(keyOf(form))) ?? [];
	let isRestored = false;
	for (const [name, before, value] of values) {
		const field = fieldsOf(form).find((each) => nameOf(each) === name);
		if (!field || current(field) !== before) continue;
		field[isTick(field) ? "checked" : "value"] = value;
		field.closest("details")?.setAttribute("open", "");
		isRestored = true;
	}
	return isRestored;
}

export const isChanged = (form) =>
	fieldsOf(form).some((field) => current(field) !== original(field));

export function noteSent(form) {
	sent.add(form);
}

export function keepTypedWork() {
	const wasTaken = user && !document.querySelector("main > .notice.error");
	if (wasTaken) sessionStorage.removeItem(sessionStorage.getItem(LAST_SENT));
	sessionStorage.removeItem(LAST_SENT);
	if (!user) return;
	if (forms().filter(restore).length)
		toast("What you had entered here is back. It is not saved yet.", "warning");
	addEventListener("pagehide", remember);
}
