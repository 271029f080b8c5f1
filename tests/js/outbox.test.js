import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Outbox } from "../../static/js/outbox.js";
import { openPage } from "./page.js";

let received;
let status;

beforeEach(() => {
	openPage();
	mock.timers.reset();
	mock.timers.enable({ apis: ["setTimeout"] });
	received = [];
	status = 200;
	globalThis.fetch = async (_url, { body }) => {
		if (!status) throw new TypeError("offline");
		if (status === 200) received.push(JSON.parse(body));
		return Response.json({ detail: "No." }, { status });
	};
});

async function settle() {
	for (let turn = 0; turn < 20; turn++) await setImmediate();
}

function open(name = "member-1", options = {}) {
	const indicator = document.createElement("div");
	const outbox = new Outbox(name, { indicator, ...options });
	const write = (body, replaces) =>
		outbox.push({ method: "PUT", url: "/save/", body, replaces });
	return { outbox, indicator, write };
}

test("writes arrive in order and then leave the storage", async () => {
	const { write, indicator } = open();
	for (const number of [1, 2, 3]) write(number);
	await settle();
	assert.deepEqual(
		[received, localStorage.length, indicator.dataset.state],
		[[1, 2, 3], 0, "saved"],
	);
});

test("a write that waits is replaced by a later one with its tag, but one that was sent is not", async () => {
	const { write } = open();
	for (const number of [1, 2, 3]) write(number, "draft");
	await settle();
	assert.deepEqual(received, [1, 3]);
});

for (const [failure, state] of [
	[0, "offline"],
	[503, "offline"],
	[403, "signedOut"],
]) {
	test(`after status ${failure} a write is kept and sent again`, async () => {
		status = failure;
		const { write, indicator } = open();
		write(1);
		await settle();
		assert.deepEqual(
			[localStorage.length, indicator.dataset.state],
			[1, state],
		);
		status = 200;
		mock.timers.tick(5000);
		await settle();
		assert.deepEqual([received, localStorage.length], [[1], 0]);
	});
}

test("a later page sends what an earlier one left, but never another member's", async () => {
	status = 0;
	open("member-1").write("mine");
	open("member-2").write("theirs");
	await settle();
	status = 200;
	open("member-1");
	await settle();
	assert.deepEqual([received, localStorage.length], [["mine"], 1]);
});

test("a refusal is reported, and does not hold up the next write", async () => {
	status = 409;
	const refused = [];
	const onRefused = (entry, error) => {
		refused.push([entry.body, error.message]);
		status = 200;
	};
	const { write } = open("member-1", { onRefused });
	write(1);
	write(2);
	await settle();
	assert.deepEqual([refused, received], [[[1, "No."]], [2]]);
});
