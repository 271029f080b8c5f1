import assert from "node:assert/strict";
import { test } from "node:test";
import { rangesOf, selectedQuote } from "../../static/js/reader/offsets.js";
import { openPage } from "./page.js";

// The reply is "😀 **bold** a &amp; b\n\nNext".
const TURN = `<article class="turn" data-turn="3">
  <div class="message" data-side="prompt"><p><span id="ask" data-o="0">Fix it</span></p></div>
  <div class="message" data-side="reply">
    <p><span id="face" data-o="0">😀 </span><b><span id="bold" data-o="4">bold</span></b><span data-o="10"> a </span><span
      id="and" data-o="13" data-e="18">&amp;</span><span data-o="18"> b</span></p>
    <p><span id="next" data-o="22">Next</span></p>
  </div></article>`;

function select(fromId, from, toId, to) {
	openPage(TURN);
	const text = (id) => document.getElementById(id).firstChild;
	getSelection().setBaseAndExtent(text(fromId), from, text(toId), to);
	const found = selectedQuote(document.body);
	return (
		found && [
			found.turn,
			found.quote_side,
			found.quote,
			found.quote_start,
			found.quote_end,
		]
	);
}

test("offsets count code points, and step over markup", () => {
	assert.deepEqual(select("face", 2, "bold", 2), [3, "reply", " bo", 1, 6]);
});

test("an entity stands for its whole source", () => {
	assert.deepEqual(select("and", 0, "and", 1), [3, "reply", "&", 13, 18]);
});

test("a selection made backwards gives the same quote, with a line break between paragraphs", () => {
	assert.deepEqual(select("next", 2, "and", 0), [
		3,
		"reply",
		"& b\nNe",
		13,
		24,
	]);
});

test("a selection across messages is cut to the first", () => {
	assert.deepEqual(select("ask", 4, "bold", 2), [3, "prompt", "it", 4, 6]);
});

test("white space alone is no quote", () => {
	assert.equal(select("face", 2, "face", 3), null);
});

test("a stored quote is found again in the page", () => {
	openPage(TURN);
	const ranges = rangesOf(document.querySelector("[data-side=reply]"), 1, 6);
	assert.deepEqual(ranges.map(String), [" ", "bo"]);
});
