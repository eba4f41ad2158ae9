// Small DOM helpers, and `patch`, which updates elements in place to match freshly drawn ones.
// Unlike replacing them, that keeps the focus, a drag in progress, and text that is being typed.

const byId = (id) => document.getElementById(id);
const on = (target, kind, handler) => (typeof target === "string" ? byId(target) : target).addEventListener(kind, handler);
const isField = (element) => element.matches("input:not([type=checkbox]), select");
const percent = (fraction) => `${Math.floor(100 * fraction + 1e-6)}%`;

// Makes the children of `parent` match `children`. An element is matched by its id, or else by its position.
function patch(parent, children) {
  const wanted = children.flat().filter(Boolean).map((child) => (typeof child === "string" ? new Text(child) : child));
  const ids = new Set(wanted.map((child) => child.id));
  [...parent.children].forEach((old, index) => {
    if (!old.id || ids.has(old.id)) return;
    if (!(old.contains(document.activeElement) && isField(document.activeElement))) return old.remove();
    // Without its field, the rest of the word that is being typed would run as shortcuts.
    old.classList.add("gone");
    wanted.splice(index, 0, old);
  });
  wanted.forEach((fresh, index) => {
    const here = parent.childNodes[index];
    const old = fresh.id ? [...parent.children].find((child) => child.id === fresh.id) : !here?.id && here;
    if (!old || old.nodeName !== fresh.nodeName) return parent.insertBefore(fresh, here ?? null);
    // What has the focus must not be moved, so the others make way.
    if (old.contains(document.activeElement)) while (parent.childNodes[index] !== old) parent.append(parent.childNodes[index]);
    else if (old !== here) parent.insertBefore(old, here ?? null);
    if (old !== fresh) update(old, fresh);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const value = fresh.value;
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  for (const kind of Object.keys({ ...old.handlers, ...fresh.handlers })) listen(old, kind, fresh.handlers?.[kind]);
  patch(old, [...fresh.childNodes]);
  if (old.type === "checkbox") old.checked = fresh.checked;
  else if (old.matches("input, select") && old.typedAt == null && !old.form && old.value !== value) {
    old.value = value;
    if (old === document.activeElement) old.select?.();  // What is typed next replaces it, and is not added to it.
  }
}
