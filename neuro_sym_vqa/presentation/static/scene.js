// Draws scenes and a program's steps, for the report and the workbench. All text goes in as text, never as markup.

const SVG_ELEMENT_TAGS = ["svg", "g", "rect", "text", "image", "title", "line", "circle"];

// Sets an element's handler for a type of event. It has one handler for each type, which a later call replaces.
function listen(element, type, handler) {
  element.handlers ??= {};
  if (!(type in element.handlers)) element.addEventListener(type, (event) => element.handlers[type]?.(event));
  element.handlers[type] = handler;
}

// Returns a new HTML or SVG element. An attribute such as `onclick` is an event handler.
// Attributes that are false or null are skipped, and so are empty children, so `condition && make(...)` works.
function make(tag, attributes = {}, ...children) {
  const element = SVG_ELEMENT_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) listen(element, name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// Returns an SVG of a picture with its boxes. Without a `url`, it shows `why` the picture is missing.
// A layer has a kind ("true" or "detected"), an owner and objects. An object has the same number in every layer.
function drawScene({ name, url, why, frame: [width, height], layers }) {
  const drawnNumbers = new Set();

  function drawObject(owner, object) {
    const [x, y, boxWidth, boxHeight] = object.box;
    const isRepeat = drawnNumbers.has(object.number);
    drawnNumbers.add(object.number);
    const classes = ["object", object.faint && "faint", object.marked && "marked"].filter(Boolean).join(" ");
    const tooltip = `${object.number} ${object.name}${owner ? ` (${owner})` : ""}`;
    const label = { x: Math.max(x, 0) + 2, y: Math.max(y, 0) + 12, class: isRepeat ? "again" : null };
    return make("g", { class: classes, "data-number": object.number },
      make("rect", { x, y, width: boxWidth, height: boxHeight }, make("title", {}, tooltip)),
      make("text", label, String(object.number)));
  }

  function drawLayer({ kind, owner, objects }) {
    return make("g", { class: kind }, objects.map((object) => drawObject(owner, object)));
  }

  const background = url
    ? make("image", { href: url, width, height, preserveAspectRatio: "none" })
    : make("text", { x: 10, y: height - 10 }, why);
  return make("svg", { class: "scene", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": name },
    background, layers.map(drawLayer));
}

// Highlights the objects with these numbers inside the element `root`. Null clears the highlight.
function light(root, numbers) {
  root.classList.toggle("pointing", numbers !== null);
  for (const object of root.querySelectorAll(".object")) {
    object.classList.toggle("lit", numbers !== null && numbers.includes(Number(object.dataset.number)));
  }
}

// Returns the attributes for an element that highlights these objects while it is hovered over, touched or in focus.
// `getRoot` returns the element that holds the scene, which need not exist yet.
function pointsAt(getRoot, numbers) {
  if (!numbers.length) return {};
  const highlight = () => light(getRoot(), numbers);
  const clear = () => light(getRoot(), null);
  return { class: "points", tabindex: 0, onmouseenter: highlight, onfocus: highlight, onmouseleave: clear, onblur: clear };
}

// Returns a numbered list of a program's steps, as `steps_view` in views.py gives them.
function drawSteps(steps, getRoot) {
  const items = steps.map(([description, result, numbers]) =>
    make("li", pointsAt(getRoot, numbers), make("b", {}, description), make("span", {}, result)));
  return make("ol", { class: "steps" }, items);
}
