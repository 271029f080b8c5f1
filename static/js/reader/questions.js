// The round's questions: categories that take exactly one answer, or that are about the whole session.

export class Questions {
	#all;

	constructor(questions) {
		this.#all = questions;
	}

	get exclusive() {
		return this.#all.filter(({ choice }) => choice !== "any");
	}

	of(code) {
		return this.#all.find(({ codes }) => codes.includes(code));
	}

	isAboutSession(code) {
		return this.of(code)?.unit === "session";
	}

	/** The codes that cannot stand beside this one. */
	rivalsOf(code) {
		const question = this.exclusive.find(({ codes }) => codes.includes(code));
		return question?.codes.filter((other) => other !== code) ?? [];
	}

	/** The turn that holds the code's marks. A session's answers are kept on its first turn. */
	turnFor(sheet, code, turn = sheet.turn) {
		return this.isAboutSession(code) ? sheet.data.turns[0] : turn;
	}

	answer(sheet, { codes }, turn = sheet.turn) {
		const { marks } = sheet.on(this.turnFor(sheet, codes[0], turn));
		return marks.find(({ code }) => codes.includes(code))?.code;
	}

	/** Each question that lacks its answer, with its turn. The session's come last, since they need all of it read. */
	unanswered(sheet) {
		const open = (unit, turn) =>
			this.exclusive
				.filter((each) => each.unit === unit && !this.answer(sheet, each, turn))
				.map((question) => ({ question, turn }));
		return [
			...sheet.data.turns.flatMap((turn) => open("turn", turn)),
			...open("session", sheet.turn),
		];
	}
}
