// Between places in the page and code points of the stored text.
// An element with data-o shows the text from that offset on. With data-e too, it stands for that stretch as a whole.

const MAX_QUOTE = 10000;

const codePoints = (text) => [...text].length;
const startOf = (run) => Number(run.dataset.o);
const endOf = (run) => (run.dataset.e ? Number(run.dataset.e) : startOf(run) + codePoints(run.textContent));
const isShown = (run) => !run.closest(".code:has(.diff) .lines");

/** The selected text as `{turn, quote, quote_side, quote_start, quote_end, step}`, cut to the message where it begins. */
export function selectedQuote(root) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  for (const message of root.querySelectorAll(".message")) {
    if (!range.intersectsNode(message)) continue;
    const runs = [...message.querySelectorAll("[data-o]")].filter((run) => range.intersectsNode(run) && isShown(run));
    const parts = runs.map((run) => selectedPart(run, range)).filter((part) => part.text);
    if (!parts.some((part) => part.text.trim())) continue;
    const start = parts[0].start;
    const pieces = parts.map((part, index) => (index && isNewLine(parts[index - 1], part) ? `\n${part.text}` : part.text));
    return {
      turn: Number(message.closest(".turn").dataset.turn),
      quote: pieces.join("").slice(0, MAX_QUOTE),
      quote_side: message.dataset.side,
      quote_start: start,
      quote_end: Math.min(parts.at(-1).end, start + MAX_QUOTE),
      step: message.dataset.side === "step" ? Number(message.closest(".step").dataset.step) : null,
    };
  }
  return null;
}

function isNewLine(before, part) {
  const block = (run) => run.closest("p, li, tr, .literal, figcaption, .lines, .diff");
  return !before.text.endsWith("\n") && (block(before.run) !== block(part.run) || part.run.previousElementSibling?.matches("br"));
}

function selectedPart(run, range) {
  const unitsUpTo = (node, offset) => {
    const before = new Range();
    before.setStart(run, 0);
    before.setEnd(node, offset);
    return before.toString().length;
  };
  const whole = run.textContent;
  const from = run.contains(range.startContainer) ? unitsUpTo(range.startContainer, range.startOffset) : 0;
  const to = run.contains(range.endContainer) ? unitsUpTo(range.endContainer, range.endOffset) : whole.length;
  const at = (units) => startOf(run) + codePoints(whole.slice(0, units));
  const [start, end] = run.dataset.e ? [startOf(run), endOf(run)] : [at(from), at(to)];
  return { run, text: whole.slice(from, to), start, end };
}

/** The ranges of the page that show a stretch of a message. */
export function rangesOf(message, start, end) {
  const runs = [...message.querySelectorAll("[data-o]")].filter((run) => startOf(run) < end && endOf(run) > start);
  return runs.map((run) => {
    const range = new Range();
    range.selectNodeContents(run);
    if (run.dataset.e) return range;
    if (start > startOf(run)) range.setStart(...placeIn(run, start - startOf(run)));
    if (end < endOf(run)) range.setEnd(...placeIn(run, end - startOf(run)));
    return range;
  });
}

/** The message's lines that are not blank, each as `{start, end, isChange}`. A paragraph counts as one line. */
export function linesOf(message) {
  const lines = [];
  let lastBlock = null;
  for (const run of [...message.querySelectorAll("[data-o]")].filter(isShown)) {
    const block = run.closest("p, li, tr");
    if (block && block === lastBlock && !run.matches(".line")) lines.at(-1).end = endOf(run);
    else if (block && !run.matches(".line")) lines.push({ start: startOf(run), end: endOf(run) });
    else {
      let start = startOf(run);
      for (const text of run.textContent.split("\n")) {
        if (text.trim()) lines.push({ start, end: start + codePoints(text), isChange: Boolean(run.closest("ins, del")) });
        start += codePoints(text) + 1;
      }
    }
    lastBlock = run.matches(".line") ? null : block;
  }
  return lines;
}

function placeIn(run, points) {
  let units = [...run.textContent].slice(0, points).join("").length;
  const walker = document.createTreeWalker(run, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
  return [walker.currentNode, units];
}
