export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** For matching what is typed: without letter case or accents. */
export function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

/** What the server can store, of something typed or pasted. */
export function storable(text) {
  return text.replace(/[\0\p{Cs}]/gu, "\ufffd").trim();
}
