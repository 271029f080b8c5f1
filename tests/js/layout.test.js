// The same cases as tests/taxonomy/test_board_cases.py, so that the browser and the server cannot drift apart.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Layout } from "../../static/js/board/layout.js";

const { start, cases } = JSON.parse(
	readFileSync(new URL("../taxonomy/board_cases.json", import.meta.url)),
);

function shown(layout) {
	const places = Object.fromEntries(
		[1, 2, 3, 4].map((card) => [card, layout.nameOf(layout.placeOf(card))]),
	);
	return {
		places,
		piles: layout.standing.map((pile) => layout.nameOf(pile.id)).sort(),
	};
}

for (const { name, steps, places, piles } of cases) {
	test(`${name}, and it can be undone`, () => {
		const layout = new Layout(start);
		const undoing = steps.map((step) => layout.apply(step)).reverse();
		assert.deepEqual(shown(layout), { places, piles });
		for (const step of undoing.flat()) layout.apply(step);
		assert.deepEqual(shown(layout), shown(new Layout(start)));
	});
}
