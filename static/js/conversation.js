// The conversation page's keys.
import { bindKeys } from "./keys.js";

bindKeys([
	{
		keys: ["h"],
		does: "Show a file's history",
		run: () => document.getElementById("files")?.click(),
	},
]);
