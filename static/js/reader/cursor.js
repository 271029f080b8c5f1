// The place within a turn that the keys are at: a step, a folded run of steps, or a message, and lines of it.
import { unfold } from "../dom.js";
import { linesOf, rangesOf } from "./offsets.js";

const STOPS = ".step, .step-group, .turn-side > .message";

const turnOf = (node) => Number(node.closest(".turn").dataset.turn);
const isFoldedAway = (stop) =>
	Boolean(stop.parentElement.closest("details:not([open])"));

function isInView(stop) {
	const { top, bottom } = stop.getBoundingClientRect();
	return (
		bottom >
			Number.parseFloat(
				getComputedStyle(document.documentElement).scrollPaddingTop,
			) && top < innerHeight
	);
}

export class Cursor {
	#transcript;
	#onTurn;
	#stop = null;
	#lines = null;

	constructor(transcript, onTurn) {
		this.#transcript = transcript;
		this.#onTurn = onTurn;
	}

	/** The step that a new mark points at. One that has scrolled out of sight is forgotten. */
	get place() {
		const stop = this.#stop;
		return stop?.matches(".step") && isInView(stop)
			? { turn: turnOf(stop), step: Number(stop.dataset.step) }
			: null;
	}

	get file() {
		const edit = this.#transcript.turns
			.get(this.#transcript.sheet.turn)
			.querySelector(".step.edit[data-file]");
		return (
			((this.place && this.#stop.dataset.file) || edit?.dataset.file) ?? ""
		);
	}

	get #isSelecting() {
		return Boolean(this.#lines) && !getSelection().isCollapsed;
	}

	set(stop) {
		this.#stop?.classList.remove("is-current");
		stop?.classList.add("is-current");
		this.#stop = stop;
		this.#lines = null;
	}

	/** Escape drops the selected lines first, and then the cursor. */
	back() {
		if (this.#isSelecting) getSelection().removeAllRanges();
		else this.set(null);
	}

	goTo(stop) {
		unfold(stop.parentElement);
		getSelection().removeAllRanges();
		this.#onTurn(turnOf(stop));
		this.set(stop);
		stop.scrollIntoView({
			block: stop.offsetHeight > innerHeight * 0.7 ? "start" : "nearest",
		});
	}

	move(direction) {
		if (this.#isSelecting)
			return this.#select(
				this.#lines.first + direction,
				this.#lines.first + direction,
			);
		const stops = [...this.#transcript.root.querySelectorAll(STOPS)].filter(
			(stop) => !isFoldedAway(stop),
		);
		const isHere = stops.includes(this.#stop) && isInView(this.#stop);
		const own = stops.filter(
			(stop) => turnOf(stop) === this.#transcript.sheet.turn,
		);
		const next = isHere
			? stops[stops.indexOf(this.#stop) + direction]
			: (own.find(isInView) ?? own[0]);
		if (next) this.goTo(next);
	}

	toggle() {
		if (this.#stop?.matches("details")) this.#stop.open = !this.#stop.open;
	}

	/** Selects a line, which is the first change in a diff; with a line selected, takes in the next one too. */
	selectLine() {
		if (this.#isSelecting)
			return this.#select(this.#lines.first, this.#lines.last + 1);
		if (!this.#stop) this.move(1);
		const message = this.#stop.matches(".message")
			? this.#stop
			: this.#stop.querySelector(":scope > .message");
		if (!message) return this.toggle();
		this.#lines = { message, all: linesOf(message) };
		const first = Math.max(
			0,
			this.#lines.all.findIndex((line) => line.isChange),
		);
		this.#select(first, first);
	}

	#select(first, last) {
		const { message, all } = this.#lines;
		if (!all[first] || !all[last]) return;
		Object.assign(this.#lines, { first, last });
		const ranges = rangesOf(message, all[first].start, all[last].end);
		const [from, to] = [ranges[0], ranges.at(-1)];
		const end =
			to.endContainer instanceof Element
				? to.endContainer
				: to.endContainer.parentElement;
		unfold(end);
		getSelection().setBaseAndExtent(
			from.startContainer,
			from.startOffset,
			to.endContainer,
			to.endOffset,
		);
		const output = end.closest(".request, .output");
		output?.scrollBy(
			0,
			Math.max(
				0,
				to.getBoundingClientRect().bottom -
					output.getBoundingClientRect().bottom +
					8,
			),
		);
		output?.scrollBy(
			0,
			Math.min(
				0,
				to.getBoundingClientRect().top - output.getBoundingClientRect().top - 8,
			),
		);
		(output ?? end).scrollIntoView({ block: "nearest" });
	}
}
