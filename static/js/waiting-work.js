// Work that an earlier page left in this browser: any page sends it, and shows what the server has refused.
import { request } from "./api.js";
import { ask } from "./dialogs.js";
import { element } from "./dom.js";
import { claimed, isRefusal, park, REFUSED, WAITING } from "./outbox.js";

const user = document.body.dataset.user;
const notice = element("div", { class: "notice warning row", role: "status" });
let sending = null;

function own(prefix) {
	return Object.keys(localStorage)
		.filter((key) => key.startsWith(prefix))
		.sort()
		.map((key) => JSON.parse(localStorage.getItem(key)))
		.filter((entry) => user && entry?.author === user);
}

const unclaimed = () =>
	own(WAITING).filter(
		({ key }) => ![...claimed].some((prefix) => key.startsWith(prefix)),
	);

async function sendInOrder() {
	let answered = 0;
	for (const entry of unclaimed()) {
		try {
			await request(entry.method, entry.url, entry.body, entry.author);
		} catch (error) {
			if (!isRefusal(error)) break;
			park(entry, error);
		}
		localStorage.removeItem(entry.key);
		answered += 1;
	}
	return answered;
}

/** Resolves to the number of writes that the server answered. */
export async function sendWaiting() {
	sending ??= sendInOrder();
	const answered = await sending;
	sending = null;
	show();
	return answered;
}

export const hasWaiting = () => unclaimed().length > 0;

function download(entries) {
	const work = entries.map(({ page, url, reason, body }) => ({
		page,
		url,
		reason,
		body,
	}));
	const file = new Blob([JSON.stringify(work, null, 2)]);
	element("a", {
		href: URL.createObjectURL(file),
		download: "unsaved-work.json",
	}).click();
}

function sendAgain(entries) {
	for (const entry of entries) {
		localStorage.setItem(entry.key, JSON.stringify(entry));
		localStorage.removeItem(REFUSED + entry.key);
	}
	location.reload();
}

async function discard(entries) {
	const warning = element("p", {}, "Nothing can bring it back.");
	if (
		!(await ask("Discard this work?", warning, "Discard", {
			isDangerous: true,
		}))
	)
		return;
	for (const { key } of entries) localStorage.removeItem(REFUSED + key);
	show();
}

function show() {
	const refused = own(REFUSED);
	const button = (label, act) =>
		element(
			"button",
			{ class: "button small", onclick: () => act(refused) },
			label,
		);
	if (refused.length) {
		const { page, reason } = refused.at(-1);
		const text = `Some of your work on “${page}” was not saved, and is kept in this browser. ${reason}`;
		notice.replaceChildren(
			element("span", {}, text),
			button("Send it again", sendAgain),
			button("Download it", download),
			button("Discard it", discard),
		);
	} else if (hasWaiting()) {
		notice.replaceChildren(
			"Some of your work has not reached the server yet. It waits in this browser.",
		);
	} else {
		return notice.remove();
	}
	document.getElementById("content").prepend(notice);
}

export async function watchWaitingWork() {
	addEventListener("online", sendWaiting);
	const answered = await sendWaiting();
	// The page's figures are from before those writes. A page with an outbox of its own keeps itself up to date.
	const mayReload =
		!claimed.size && !document.querySelector("form .errorlist, form .error");
	if (answered && mayReload) location.replace(location.href.split("#")[0]);
}
