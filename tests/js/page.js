// A page for the scripts under test, in jsdom, with its objects as globals as in a browser.
import { JSDOM } from "jsdom";

export function openPage(body = "") {
	const { window } = new JSDOM(`<div id="toasts"></div>${body}`, {
		url: "http://localhost/",
	});
	const names = ["document", "localStorage", "Range", "NodeFilter", "Event"];
	const globals = Object.fromEntries(names.map((name) => [name, window[name]]));
	for (const name of ["getSelection", "addEventListener", "dispatchEvent"])
		globals[name] = window[name].bind(window);
	for (const [name, value] of Object.entries(globals)) {
		Object.defineProperty(globalThis, name, { value, configurable: true });
	}
	return window;
}
