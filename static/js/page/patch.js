// Changes part of a page into a newer copy from the server, touching only what differs between the server's copies.

const shown = new WeakMap(); // For each node as the server last sent it, its node on the page.
const edited = new WeakSet(); // Forms that the user has typed in.
let baseline, csrf;

/** Each page has a CSRF token of its own, which is no news. */
function withoutTokens(root) {
  for (const token of root.querySelectorAll("[name=csrfmiddlewaretoken]")) {
    csrf = token.value || csrf;
    token.removeAttribute("value");
  }
  return root;
}

const parts = (node) => [...node.childNodes].filter((child) => !child.dataset || !("message" in child.dataset));

function pair(sent, live) {
  shown.set(sent, live);
  const lives = parts(live);
  parts(sent).forEach((child, at) => pair(child, lives[at]));
}

function carry(old, sent) {
  shown.set(sent, shown.get(old));
  const olds = parts(old);
  parts(sent).forEach((child, at) => carry(olds[at], child));
}

function build(sent) {
  const live = document.importNode(sent, true);
  pair(sent, live);
  for (const token of live.querySelectorAll?.("[name=csrfmiddlewaretoken]") ?? []) token.value = csrf;
  return live;
}

// Rows of a list are told apart by their first link, so that the focus never passes from one horse's button to another's.
const identity = (node) =>
  node.nodeType !== Node.ELEMENT_NODE || node.matches("time") ? null
  : [node.tagName, node.id, node.getAttribute("name"), node.getAttribute("action"), node.getAttribute("formaction"), node.matches("li, tr") ? (node.querySelector("a")?.getAttribute("href") ?? node.textContent) : node.tagName === "SECTION" && node.querySelector("h2")?.firstChild?.textContent].join();

/** Make the page's copy of `old` into `sent`, and list in `added` the nodes that are new to the page. */
function patch(old, sent, added) {
  const live = shown.get(old);
  // What the user has typed in, or has had swapped for something else, is theirs.
  if (!live.isConnected || edited.has(live)) return sent.replaceWith(old);
  shown.set(sent, live);
  for (const name of new Set([...old.getAttributeNames(), ...sent.getAttributeNames()])) {
    if (!sent.hasAttribute(name)) live.removeAttribute(name);
    else if (sent.getAttribute(name) !== old.getAttribute(name)) live.setAttribute(name, sent.getAttribute(name));
  }
  const spare = parts(old), news = parts(sent);
  const take = (fits) => spare.splice(spare.findIndex(fits) >>> 0, 1)[0];
  const same = news.map((child) => child.nodeType === Node.ELEMENT_NODE && take((other) => other.isEqualNode(child)));
  const olds = news.map((child, at) => same[at] || take((other) => other.isEqualNode(child) || (identity(child) && identity(other) === identity(child))));
  for (const gone of spare) shown.get(gone).remove();
  let before = [...live.querySelectorAll(":scope > [data-message]")].at(-1);
  news.forEach((child, at) => {
    const was = olds[at];
    const node = was ? shown.get(was) : build(child);
    if (!was) added.push(node);
    else if (was.isEqualNode(child)) carry(was, child);
    else patch(was, child, added);
    if (was && !node.isConnected) return;
    const inPlace = was && (!before || before.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!inPlace) before ? before.after(node) : live.prepend(node);
    before = node;
  });
}

/** Take `root` as it is now to be what the server last sent. */
export function setBaseline(root) {
  baseline = root.cloneNode(true);
  pair(baseline, root);
  withoutTokens(baseline);
}

export const differs = (sent) => !withoutTokens(sent).isEqualNode(baseline);

/** Returns the elements that are new to the page. */
export function patchTo(sent) {
  const added = [];
  patch(baseline, withoutTokens(sent), added);
  baseline = sent;
  return added.filter((node) => node.nodeType === Node.ELEMENT_NODE);
}

document.addEventListener("input", ({ target }) => target.form && edited.add(target.form));
