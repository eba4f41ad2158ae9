// The relations between objects, as a list that can be corrected and as a drawing of the scene graph.

const COMMON_RELATIONS = ["on", "in", "near", "holding", "wearing", "riding", "sitting on", "behind", "in front of", "of"];
const objectLabel = (number) => `${number} ${objectByNumber(number).name.split(" (")[0]}`;
const canRelate = () => !view.scene.closed || view.scene.relation_names.length > 0;

function drawRelations() {
  const row = ({ number, relation, other, certain }) => {
    const id = `${number}-${relation}-${other}`, said = `${objectLabel(number)} ${relation} ${objectLabel(other)}`;
    const state = (action, name = relation) => ({ action, number, relation: name, other });
    const changed = (name) => () => (name ? { ...state("relate", name), instead: relation } : state("unrelate"));
    return make("div", { ...pointsAt(bench, [number, other]), id: `link-${id}`, tabindex: -1, class: "link" },
      make("span", {}, objectLabel(number)),
      factField({ id: `relation-${id}`, value: relation, list: "relation-names", class: certain ? "certain" : "drafted", "aria-label": said }, changed),
      make("span", {}, objectLabel(other)),
      make("button", { class: "confirm", disabled: certain, "aria-label": `Confirm ${said}`, onclick: () => change(state("relate")) }, "✓"),
      make("button", { class: "remove", "aria-label": `Remove ${said}`, onclick: () => change(state("unrelate")) }, "✕"));
  };
  const objects = (name, label) => make("select", { id: `new-${name}`, name, "aria-label": label, required: true },
    make("option", { value: "" }, label), listedObjects().map(({ number }) => make("option", { id: `${name}-option-${number}`, value: number }, objectLabel(number))));
  const names = new Set([...view.scene.relations.map(({ relation }) => relation), ...(view.scene.closed ? view.scene.relation_names : COMMON_RELATIONS)]);
  byId("relating").hidden = !canRelate();
  patch(byId("relations"), view.scene.relations.map(row));
  patch(byId("relate"), [objects("number", "This"),
    make("input", { id: "new-relation", name: "relation", list: "relation-names", placeholder: "on", "aria-label": "New relation", maxlength: 80, autocomplete: "off", required: true }),
    objects("other", "That"), make("button", {}, "Add"), make("datalist", { id: "relation-names" }, [...names].map((value) => make("option", { value })))]);
}

function beginRelation() {
  if (!canRelate()) return pauseShortcuts("Here all relations follow from where the boxes are.");
  byId("new-number").value = objectByNumber(selected) ? selected : "";
  byId(objectByNumber(selected) ? "new-relation" : "new-number").focus();
}

function drawGraph() {
  const { scene } = view, chooser = byId("relation"), names = [...new Set(scene.links.map(([, name]) => name))];
  const chosen = names.includes(chooser.value) ? chooser.value : names[0];
  patch(chooser, names.map((name) => make("option", {}, name)));
  chooser.value = chosen;
  const nodes = scene.objects.filter((one) => !one.faint).sort((a, b) => a.box[0] + a.box[2] / 2 - b.box[0] - b.box[2] / 2);
  const angle = (index) => Math.PI * (1 + (2 * index + 1) / nodes.length);
  const at = new Map(nodes.map(({ number }, index) => [number, [240 + 165 * Math.cos(angle(index)), 165 + 130 * Math.sin(angle(index))]]));
  const edge = ([from, name, to]) => {
    const [[x1, y1], [x2, y2]] = [at.get(from), at.get(to)], short = 20 / Math.hypot(x2 - x1, y2 - y1);
    return make("g", {}, make("title", {}, `${from} ${name} ${to}`), make("line", { x1, y1, x2, y2 }),
      make("circle", { class: "head", cx: x2 - (x2 - x1) * short, cy: y2 - (y2 - y1) * short, r: 4 }));
  };
  const node = ({ number, name }) => {
    const [cx, cy] = at.get(number);
    return make("g", { ...pointsAt(bench, [number]), class: "object", tabindex: null, "data-number": number }, make("circle", { cx, cy, r: 14 }),
      make("text", { x: cx, y: cy + 4 }, String(number)), make("text", { x: cx, y: cy + (cy < 165 ? -20 : 29) }, name.split(" (")[0].split(" ").slice(-3).join(" ")));
  };
  const links = scene.links.filter(([from, name, to]) => name === chosen && from !== to), said = links.map((link) => link.join(" ")).join("; ");
  byId("graph").replaceChildren(make("svg", { viewBox: "0 0 480 335", role: "img", "aria-label": `Scene graph: ${said}` }, links.map(edge), nodes.map(node)),
    make("p", { class: "muted" }, chosen ? `A line with a dot at B reads: A, ${chosen}, B.` : "There are no relations."));
}

on("relate", "submit", (event) => {
  event.preventDefault();
  const { number, relation, other } = Object.fromEntries(new FormData(event.target));
  event.target.reset();
  document.activeElement.blur();
  change({ action: "relate", number: Number(number), relation, other: Number(other) });
});
on("relate", "keydown", (event) => event.key === "Enter" && event.target.matches("select") && (event.preventDefault(), byId("relate").requestSubmit()));
on("relation", "change", drawGraph);
