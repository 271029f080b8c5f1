// Builds elements from text, never from markup, so that users' text stays text.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

/** The data that a template passed with Django's `json_script`. */
export function pageData(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** The server's renderer has escaped the chat's text. */
export function fromServer(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

/** Opens the node, and every fold around it. */
export function unfold(node) {
  for (let fold = node.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}
