// The list of objects, in which they are corrected, confirmed and deleted, and the form for adding one.

const bench = () => byId("bench");
const nameFirst = ([a], [b]) => (b === "name") - (a === "name");
const isCertain = ({ attributes }) => Object.values(attributes).every(({ value, certain }) => certain || !value);

function optionsFor(attribute, chosen = "") {
  const { required, values } = view.scene;
  const none = required.includes(attribute) ? [] : [""];
  return [...new Set([...none, ...values[attribute], ...(chosen ? [chosen] : [])])].map((one) => make("option", { selected: one === chosen }, one));
}

function drawField(number, [attribute, { value, chances: probabilities, certain, unknown }]) {
  const fieldAttributes = { id: `${attribute}-${number}`, "aria-label": `${attribute} of object ${number}`, class: certain && !unknown ? "certain" : "drafted" };
  const made = (typed) => ({ action: "set", number, values: { [attribute]: typed } });
  const choice = ({ target }) => {
    const chosen = target.value, settle = () => target.value === chosen && (target.typedAt = null);
    change(made(chosen), { revision: (target.typedAt ??= drawnAt(target)), then: settle, otherwise: settle });
  };
  const field = view.scene.closed
    ? make("select", { ...fieldAttributes, "data-revision": view.revision, onchange: choice }, optionsFor(attribute, value))
    : factField({ ...fieldAttributes, value, placeholder: attribute, list: `values-${attribute}` }, made);
  const likeliest = Object.entries(probabilities).slice(0, 2)
    .map(([candidate, probability]) => (candidate === value ? percent(probability) : `${candidate} ${percent(probability)}`));
  return make("div", { id: `field-${attribute}-${number}` }, field, make("span", { class: "muted" }, unknown ? "undefined" : likeliest.join(", ")));
}

function drawNewAttributeField(number) {
  const made = (typed) => {
    const [, attribute, value] = typed.match(/^(?:([^:=]+)[:=])?(.*)$/);
    return { action: "describe", number, values: { [attribute?.trim() || "attribute"]: value } };
  };
  const fieldAttributes = { id: `more-${number}`, placeholder: "+ attribute", title: "A value such as wooden, or pose: sitting", "aria-label": `Add an attribute to object ${number}` };
  return make("div", { id: `field-more-${number}` }, factField(fieldAttributes, made));
}

function confirmObject(number) {
  const stated = Object.entries(objectByNumber(number).attributes).filter(([, { value, certain }]) => value && !certain);
  const untouched = stated.filter(([attribute]) => byId(`${attribute}-${number}`)?.typedAt == null);
  if (untouched.length) change({ action: "set", number, values: Object.fromEntries(untouched.map(([attribute, { value }]) => [attribute, value])) });
}

function remove(id) {
  const order = rowIds(), after = order[order.indexOf(id) + 1] ?? order.at(-2);
  if (selected === id) goTo(after ?? null);
  change({ action: "delete", [objectByNumber(id) ? "number" : "label"]: id });
}

function selectNeighbour(way) {
  const order = rowIds(), index = order.indexOf(selected);
  goTo(order.at(index < 0 ? Math.min(way, 0) : (index + way) % order.length) ?? null);
}

function goTo(number) {
  select(number);
  byId(`thing-${number}`)?.focus();
}

function drawLabel({ id, text, box }) {
  const remark = box ? " Its members have no boxes of their own, so they cannot be counted." : " This is of the whole picture.";
  return make("div", { id: `thing-${id}`, tabindex: -1, class: id === selected ? "label selected" : "label", onfocusin: () => select(id) },
    make("span", {}, make("b", {}, `${text}.`), make("span", { class: "muted" }, remark)),
    make("button", { class: "remove", "aria-label": `Delete the ${text}`, onclick: () => remove(id) }, "✕"));
}

function drawObjects() {
  const { scene } = view;
  const alwaysShown = !scene.closed && Object.keys(scene.values).length > 5 ? ["name", "color"] : Object.keys(scene.values);
  const row = (one) => {
    const { number, score, faint, attributes } = one;
    const fields = Object.entries(attributes).filter(([name, { value, unknown }]) => value || unknown || alwaysShown.includes(name)).sort(nameFirst);
    const pointing = { ...pointsAt(bench, [number]), onfocus: null, onblur: null, onfocusin: () => select(number) };
    return make("div", { ...pointing, id: `thing-${number}`, tabindex: -1, class: `thing${number === selected ? " selected" : ""}${faint ? " unlikely" : ""}` },
      make("b", {}, String(number), make("span", { class: "muted", title: "The probability that it is there" }, score == null ? "" : percent(score))),
      make("div", { class: "fields" }, fields.map((entry) => drawField(number, entry)), !scene.closed && drawNewAttributeField(number)),
      make("button", { id: `confirm-${number}`, class: "confirm", disabled: isCertain(one), "aria-label": `Confirm object ${number}`, onclick: () => confirmObject(number) }, "✓"),
      make("button", { id: `delete-${number}`, class: "remove", "aria-label": `Delete object ${number}`, onclick: () => remove(number) }, "✕"));
  };
  patch(byId("objects"), rowIds().length ? [...listedObjects().map(row), ...scene.labels.map(drawLabel)] : [make("p", {}, "There are no objects. You can add some.")]);
  byId("unlikely").hidden = !scene.objects.some((one) => one.faint);
  const lists = JSON.stringify(scene.values);
  if (lists !== byId("lists").holds) byId("lists").replaceChildren(...Object.entries(scene.closed ? {} : scene.values).map(([attribute, values]) =>
    make("datalist", { id: `values-${attribute}` }, values.map((value) => make("option", { value })))));
  byId("lists").holds = lists;
}

// Nothing is stored until the person has said what the object is.
function beginObject(box = clampBox([view.scene.frame[0] / 2 - 30, view.scene.frame[1] / 2 - 30, 60, 60])) {
  const { closed, required } = view.scene;
  const fields = closed
    ? required.map((name) => make("select", { name, "aria-label": `${name} of the new object` }, optionsFor(name)))
    : [make("input", { name: "name", list: "values-name", placeholder: "What is it?", "aria-label": "Name of the new object", maxlength: 80, autocomplete: "off", required: true })];
  byId("new").replaceChildren(...fields, make("button", {}, "Add it"), make("button", { type: "button", onclick: endObject }, "Cancel"));
  [sketch, byId("new").hidden] = [box, false];
  setDrawing(false);
  fields[0].focus({ preventScroll: true });
}

function endObject() {
  if (byId("new").contains(document.activeElement)) document.activeElement.blur();
  [sketch, byId("new").hidden] = [null, true];
  drawPicture();
}

on("new", "submit", (event) => {
  event.preventDefault();
  if (!sketch) return;
  const made = { action: "add", box: sketch, values: Object.fromEntries(new FormData(event.target)) };
  endObject();
  change(made, { then: ({ picture, scene }) => picture === view?.picture && (selected = Math.max(...scene.objects.map((one) => one.number))), otherwise: () => beginObject(made.box) });
});
on("new", "keydown", (event) => event.key === "Enter" && event.target.matches("select") && (event.preventDefault(), byId("new").requestSubmit()));
on("add", "click", () => beginObject());
on("faint", "change", () => showView(view));
