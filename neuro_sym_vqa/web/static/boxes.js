// The picture with its boxes, which can be selected, drawn, dragged and resized.
// A box is [x, y, width, height], in the coordinates of `view.scene.frame`.

const NUDGE = 10;  // how far an arrow key moves a box
const MIN_SIDE = 3;
const GRIP_RADIUS = 7;  // in pixels of the screen
const GESTURE_PAUSE_MS = 1000;  // Arrow keys that follow each other sooner are one step of undo.
const CORNERS = [[0, 0], [1, 0], [0, 1], [1, 1]];
const moved = new Map();  // boxes that the server has not yet acknowledged, by number
let selected = null;  // an object's number, or a label's id
let sketch = null;  // the box of an object that is being added
let nudging = {};

const objectByNumber = (number) => view.scene.objects.find((one) => one.number === number);
const listedObjects = () => view.scene.objects.filter((one) => !one.faint || byId("faint").checked);
// The list has the objects by their numbers, and then the scene's other labels, such as crowds, by their ids.
const rowIds = () => [...listedObjects().map((one) => one.number), ...view.scene.labels.map((label) => label.id)];
const boxOf = (number) => moved.get(number) ?? objectByNumber(number).box;
const isDrawing = () => byId("draw").getAttribute("aria-pressed") === "true";
const setDrawing = (wanted) => (byId("draw").setAttribute("aria-pressed", wanted), drawPicture());

function clampBox([x, y, w, h]) {
  const [width, height] = view.scene.frame;
  [w, h] = [Math.min(Math.max(w, MIN_SIDE), width), Math.min(Math.max(h, MIN_SIDE), height)];
  return [Math.min(Math.max(x, 0), width - w), Math.min(Math.max(y, 0), height - h), w, h];
}

const boxFromCorners = ([x1, y1], [x2, y2]) => clampBox([Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)]);

function select(number) {
  if (selected === number) return;
  selected = number;
  drawPicture();
  for (const row of byId("objects").children) row.classList.toggle("selected", row.id === `thing-${number}`);
}

function drawPicture() {
  // Small boxes go on top, so that each can be reached.
  const objects = view.scene.objects.map((one) => ({ ...one, box: boxOf(one.number), faint: one.faint && !byId("faint").checked }));
  objects.sort((a, b) => b.box[2] * b.box[3] - a.box[2] * a.box[3]);
  const svg = drawScene({ name: view.name, url: pictureUrl(view.picture, 1200), frame: view.scene.frame, layers: [{ kind: "detected", objects }] });
  const reply = latestQuestion()?.replies.find(({ steps }) => steps.length);
  svg.querySelectorAll(".object").forEach((group, index) => {
    const { number, name, score, attributes } = objects[index];
    Object.entries({ id: `box-${number}`, tabindex: 0, role: "button", "aria-label": `Box ${number}, ${name}` }).forEach((pair) => group.setAttribute(...pair));
    group.classList.toggle("result", Boolean(reply?.objects.includes(number)));
    group.classList.toggle("counterexample", Boolean(reply?.counterexamples.includes(number)));
    group.classList.toggle("selected", number === selected);
    group.classList.toggle("certain", score == null && (attributes.name ?? attributes.shape).certain);
    listen(group, "focus", () => select(number));
  });
  svg.append(...view.scene.labels.filter((label) => label.box).map(({ id, text, box: [x, y, width, height] }) =>
    make("g", { id: `box-${id}`, class: id === selected ? "crowd selected" : "crowd" },
      make("rect", { x, y, width, height }), make("text", { x: Math.min(x + 2, view.scene.frame[0] - 7 * text.length), y: y > 14 ? y - 3 : y + height + 12 }, text))));
  if (objectByNumber(selected) && !isDrawing()) {
    const [x, y, w, h] = boxOf(selected), r = GRIP_RADIUS / (byId("picture").firstChild?.getScreenCTM()?.a || 1);
    svg.append(...CORNERS.map(([right, low], corner) => make("circle", { id: `grip-${corner}`, class: "grip", cx: x + right * w, cy: y + low * h, r })));
  }
  if (sketch) svg.append(make("rect", { id: "sketch", x: sketch[0], y: sketch[1], width: sketch[2], height: sketch[3] }));
  svg.classList.toggle("drawing", isDrawing());
  patch(byId("picture"), [svg]);
}

// Of several moves that wait their turn, only the last is sent.
function move(number, box, options) {
  const picture = view.picture, settle = () => moved.get(number) === box && moved.delete(number);
  moved.set(number, box);
  drawPicture();
  change(() => (view?.picture !== picture || moved.get(number) === box) && { action: "move", number, box }, { ...options, then: settle, otherwise: settle });
}

function nudge([dx, dy], resizing, step = NUDGE) {
  const shifted = ([x, y, w, h]) => clampBox(resizing ? [x, y, w + dx * step, h + dy * step] : [x + dx * step, y + dy * step, w, h]);
  if (sketch) {
    sketch = shifted(sketch);
    return drawPicture();
  }
  const goesOn = nudging.number === selected && (moved.has(selected) || performance.now() - nudging.time < GESTURE_PAUSE_MS);
  nudging = { number: selected, time: performance.now(), gesture: goesOn ? nudging.gesture : randomId() };
  move(selected, shifted(boxOf(selected)), { gesture: nudging.gesture });
}

function drag(down) {
  const svg = byId("picture").firstChild, revision = view.revision;
  const grip = down.target.matches(".grip") && CORNERS[down.target.id.at(-1)];
  const group = !isDrawing() && down.target.closest(".object");
  let number = null;  // It stays null for a drag that draws a new box.
  if (grip) number = selected;
  else if (group) number = Number(group.dataset.number);
  if (down.button || (number === null && down.pointerType === "touch" && !isDrawing())) return;
  const pointOf = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [x, y].map((value, k) => Math.min(Math.max(value, 0), view.scene.frame[k]));
  };
  const start = pointOf(down), [x, y, w, h] = number === null ? [] : boxOf(number), before = moved.get(number);
  const boxAt = (event) => {
    const [dx, dy] = pointOf(event).map((value, k) => value - start[k]);
    if (number === null) return boxFromCorners(start, pointOf(event));
    if (grip) return boxFromCorners([x + (1 - grip[0]) * w, y + (1 - grip[1]) * h], pointOf(event));
    return clampBox(down.shiftKey ? [x, y, w + dx, h + dy] : [x + dx, y + dy, w, h]);
  };
  const isFar = (event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;
  select(number);
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (event) => {
    if (!isFar(event)) return;
    if (number === null) sketch = boxAt(event);
    else moved.set(number, boxAt(event));
    drawPicture();
  };
  svg.onpointerup = svg.onpointercancel = (event) => {
    svg.onpointermove = svg.onpointerup = svg.onpointercancel = null;
    if (event.type === "pointerup" && isFar(event)) return number === null ? beginObject(boxAt(event)) : move(number, boxAt(event), { revision });
    if (before) moved.set(number, before);
    else moved.delete(number);
    endObject();
  };
}

on("picture", "pointerdown", drag);
on("draw", "click", () => setDrawing(!isDrawing()));
