// The map: zoom, pan, and which shape a pointer is aimed at. Points are in the picture's own units.
class HardnessMap {
  static REACH = 10; // pixels from a line within which a click chooses it
  static TIE = 1; // pixels; lines this close together take turns
  static SLIP = 5; // pixels that a pointer may move in a click
  static MOST_AT_FIT = 2; // pixels to a unit
  static MOST = 8;
  static LEGIBLE = 1.1;
  static ILLEGIBLE = 0.8; // Below this, the map opens without labels.
  static TINY = 0.6; // Below this, a click on a box also zooms to it.
  static STEP = 1.5;

  // `onChoose` gets a shape's key or null, the word under the pointer, and whether a pointer chose it.
  // The map is drawn on one of two sheets: the labelled one, or a smaller `outline` with names only.
  constructor(room, outline, onChoose) {
    this.room = room;
    this.labelled = this.read(room.querySelector("svg"), onChoose);
    this.outline = outline && this.read(outline, onChoose);
    this.followPointers(onChoose);
    this.followKeys();
    this.turnTo(this.labelled);
    const button = document.getElementById("labels");
    button.hidden = !outline;
    button.addEventListener("click", () => this.toggleLabels());
    if (outline && this.fitScale < HardnessMap.ILLEGIBLE) this.turnTo(this.outline);
    new ResizeObserver(() => (this.isFitted ? this.fit() : this.look(this.centre, this.scale))).observe(room);
  }

  read(picture, onChoose) {
    this.room.replaceChildren(picture); // Only what is on the page can be measured.
    for (const title of picture.querySelectorAll("title")) title.remove();
    const { x, y, width, height } = picture.viewBox.baseVal, shapes = new Map();
    for (const shape of picture.querySelectorAll("g.node, g.edge")) {
      if (shape.childElementCount) this.add(shapes, shape, onChoose);
    }
    return { picture, shapes, whole: { x, y, width, height } };
  }

  turnTo(sheet) {
    Object.assign(this, sheet);
    this.room.replaceChildren(sheet.picture);
    document.getElementById("labels").setAttribute("aria-pressed", sheet === this.labelled);
    document.getElementById("omitted").hidden = sheet === this.labelled;
    this.fit();
  }

  toggleLabels() {
    this.turnTo(this.picture === this.labelled.picture ? this.outline : this.labelled);
    const chosen = [...this.shapes.values()].find(({ shape }) => shape.classList.contains("chosen"));
    if (chosen) this.reveal(chosen.key);
  }

  add(shapes, shape, onChoose) {
    const key = `${shape.classList[0]}:${shape.dataset.name}`, line = shape.querySelector("path");
    const labels = [...shape.querySelectorAll("text")], box = shape.querySelector("rect");
    shapes.set(key, { key, shape, labels, box: box?.getBBox(), points: line ? pointsAlong(line) : [] });
    if (line) shape.insertBefore(line.cloneNode(), line).classList.add("halo");
    shape.setAttribute("tabindex", "0");
    shape.setAttribute("role", "button");
    shape.setAttribute("aria-label", shape.dataset.name);
    shape.addEventListener("focus", () => shape.matches(":focus-visible") && this.reveal(key));
    // A screen reader's click has no place.
    shape.addEventListener("click", (event) => event.detail || onChoose(key));
    shape.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onChoose(key);
    });
  }

  mark(className, isMarked) {
    for (const { shapes } of [this.labelled, this.outline].filter(Boolean)) {
      for (const { key, shape } of shapes.values()) shape.classList.toggle(className, isMarked(key));
    }
  }

  get fitScale() {
    const [across, down] = [this.room.clientWidth / this.whole.width, this.room.clientHeight / this.whole.height];
    return Math.max(Math.min(across, down, HardnessMap.MOST_AT_FIT), 1e-3);
  }

  fit() {
    this.look(middleOf(this.whole), this.fitScale);
    this.isFitted = true;
  }

  // The centre stays on the picture, so that it cannot be lost.
  look(centre, scale) {
    const { x, y, width, height } = this.whole;
    this.centre = { x: clamp(centre.x, x, x + width), y: clamp(centre.y, y, y + height) };
    this.scale = scale;
    this.isFitted = false;
    const [across, down] = [this.room.clientWidth / scale, this.room.clientHeight / scale];
    this.view = { x: this.centre.x - across / 2, y: this.centre.y - down / 2, width: across, height: down };
    this.picture.setAttribute("viewBox", Object.values(this.view).join(" "));
  }

  zoom(factor, fixed = this.centre) {
    const scale = Math.min(this.scale * factor, HardnessMap.MOST), kept = this.scale / scale;
    if (scale <= this.fitScale) return this.fit();
    this.look({ x: fixed.x + (this.centre.x - fixed.x) * kept, y: fixed.y + (this.centre.y - fixed.y) * kept }, scale);
  }

  pan(right, down) {
    this.look({ x: this.centre.x - right / this.scale, y: this.centre.y - down / this.scale }, this.scale);
  }

  // Brings a shape on screen, at a size that can be read if it fits so.
  reveal(key) {
    if (!this.shapes.has(key) && this.labelled.shapes.has(key)) this.turnTo(this.labelled);
    const box = this.shapes.get(key)?.shape.getBBox();
    if (!box) return;
    const fits = 0.9 * Math.min(this.room.clientWidth / box.width, this.room.clientHeight / box.height);
    const scale = Math.max(this.fitScale, Math.min(fits, Math.max(this.scale, HardnessMap.LEGIBLE)));
    const isSeen = holds(this.view, box) && holds(this.view, { x: box.x + box.width, y: box.y + box.height });
    if (!isSeen || scale > 1.3 * this.scale) this.look(middleOf(box), scale);
  }

  pointAt({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.picture.getScreenCTM().inverse());
  }

  // All of a box is its paradigm's. Then come labels, and then the nearest line.
  aimedAt(point) {
    const all = [...this.shapes.values()];
    for (const one of all) one.areas ??= one.labels.map((label) => label.getBBox());
    const under =
      all.find(({ box }) => box && holds(box, point)) ?? all.find(({ areas }) => areas.some((area) => holds(area, point)));
    if (under) return under;
    const gaps = all.map(({ points }) => distanceTo(points, point) * this.scale), least = Math.min(...gaps);
    if (least > HardnessMap.REACH) return undefined;
    const tied = all.filter((_, n) => gaps[n] <= least + HardnessMap.TIE), nearest = all[gaps.indexOf(least)];
    const turn = tied.findIndex(({ shape }) => shape.classList.contains("chosen"));
    return turn >= 0 && this.lastClick && distance(this.lastClick, point) * this.scale <= HardnessMap.SLIP
      ? tied[(turn + 1) % tied.length]
      : nearest;
  }

  followPointers(onChoose) {
    const room = this.room, held = new Map();
    let travelled = 0;
    room.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      if (!held.size) travelled = 0;
      held.set(event.pointerId, event);
    });
    for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, (event) => held.delete(event.pointerId));
    window.addEventListener("pointermove", (event) => {
      const before = held.get(event.pointerId), other = [...held.values()].find((one) => one !== before);
      if (!before) return this.hover(room.contains(event.target) ? this.aimedAt(this.pointAt(event)) : undefined);
      if (!travelled && !other && distance(before, event) <= HardnessMap.SLIP) return;
      travelled += distance(before, event);
      held.set(event.pointerId, event);
      if (other) this.zoom(distance(event, other) / (distance(before, other) || 1), this.pointAt(other));
      else this.pan(event.x - before.x, event.y - before.y);
    });
    room.addEventListener("pointerleave", () => this.hover(undefined));
    room.addEventListener("click", (event) => {
      if (travelled || !event.detail) return;
      const point = this.pointAt(event), aimed = this.aimedAt(point);
      this.lastClick = point;
      onChoose(aimed?.key ?? null, aimed?.box && wordAt(aimed.labels, point), true);
      if (aimed?.box && this.scale < HardnessMap.TINY) this.reveal(aimed.key);
    });
    room.addEventListener("wheel", (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      this.zoom(Math.exp(-clamp(pixels, -200, 200) / 400), this.pointAt(event));
    }, { passive: false });
  }

  hover(aimed) {
    if (aimed === this.aimed) return;
    this.aimed = aimed;
    this.mark("aimed", (key) => key === aimed?.key);
    this.room.classList.toggle("aiming", Boolean(aimed));
    this.room.title = aimed?.shape.dataset.name ?? "";
  }

  followKeys() {
    const stride = 60, closer = () => this.zoom(HardnessMap.STEP), further = () => this.zoom(1 / HardnessMap.STEP);
    const actions = new Map([
      ["+", closer], ["=", closer], ["-", further], ["0", () => this.fit()],
      ["ArrowLeft", () => this.pan(stride, 0)], ["ArrowRight", () => this.pan(-stride, 0)],
      ["ArrowUp", () => this.pan(0, stride)], ["ArrowDown", () => this.pan(0, -stride)],
    ]);
    this.room.closest("main").addEventListener("keydown", (event) => {
      if (!actions.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      actions.get(event.key)();
    });
    for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"], ["fit", "0"]]) {
      document.getElementById(id).addEventListener("click", actions.get(key));
    }
  }
}

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function middleOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

function holds({ x, y, width, height }, point) {
  return x <= point.x && point.x <= x + width && y <= point.y && point.y <= y + height;
}

// A path of Bézier curves as short segments, and on to its head.
function pointsAlong(line) {
  const pairs = (text) => [...text.matchAll(/(-?[\d.]+),(-?[\d.]+)/g)].map(([, x, y]) => ({ x: +x, y: +y }));
  const controls = pairs(line.getAttribute("d")), points = [controls[0]], pieces = 24;
  for (let first = 0; first + 3 < controls.length; first += 3) {
    for (let n = 1; n <= pieces; n++) {
      const t = n / pieces, weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
      const along = (axis) => weights.reduce((sum, weight, k) => sum + weight * controls[first + k][axis], 0);
      points.push({ x: along("x"), y: along("y") });
    }
  }
  return [...points, pairs(line.nextElementSibling.getAttribute("points"))[0]];
}

function distanceTo(points, point) {
  let least = Infinity;
  for (let n = 1; n < points.length; n++) {
    const from = points[n - 1], dx = points[n].x - from.x, dy = points[n].y - from.y;
    const t = clamp(((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    least = Math.min(least, Math.hypot(from.x + t * dx - point.x, from.y + t * dy - point.y));
  }
  return least;
}

// In a box of equivalent paradigms, the name of the one at this point.
function wordAt(labels, point) {
  const label = labels.find((one) => holds(one.getBBox(), point)), place = label?.getCharNumAtPosition(point) ?? -1;
  if (place < 0) return undefined;
  const text = label.textContent, start = Math.max(text.lastIndexOf("≡", place), text.lastIndexOf("≈", place)) + 1;
  return text.slice(start).trim().split(/[( ]/)[0];
}

