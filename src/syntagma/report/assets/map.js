// The map of words: one panel for each space, which all show the same chosen word.

const MAP_MARGIN = 28;
const MAP_LABELS = 70; // at most, besides the chosen word and its neighbours

class Panel {
  constructor(figure, space, state, choose) {
    Object.assign(this, { space, state, canvas: one("canvas", figure), list: one("p", figure) });
    this.view = { zoom: 1, x: 0.5, y: 0.5 };
    let dragged = 0;
    this.canvas.onpointerdown = () => (dragged = 0);
    this.canvas.onpointermove = (event) => {
      if (!event.buttons) return choose(this.wordAt(event), false);
      dragged += Math.hypot(event.movementX, event.movementY);
      this.view.x -= event.movementX / this.scale.x;
      this.view.y -= event.movementY / this.scale.y;
      this.draw();
    };
    this.canvas.onpointerleave = () => choose(null, false);
    this.canvas.onclick = (event) => dragged < 5 && choose(this.wordAt(event), true);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  get scale() {
    const across = (length) => (length - 2 * MAP_MARGIN) * this.view.zoom;
    return { x: across(this.canvas.clientWidth), y: across(this.canvas.clientHeight) };
  }

  get word() {
    return this.state.pointed ?? this.state.held;
  }

  /** Zoom about the held word, if there is one. */
  zoomBy(factor) {
    this.view.zoom = Math.min(Math.max(this.view.zoom * factor, 1), 30);
    const centre = this.view.zoom < 1.01 ? [0.5, 0.5] : this.space.places[this.state.held];
    if (centre) [this.view.x, this.view.y] = centre;
    this.draw();
  }

  wordAt({ offsetX, offsetY }) {
    let [nearest, least] = [null, 20];
    this.points.forEach(([x, y], word) => {
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < least) [nearest, least] = [word, distance];
    });
    return nearest;
  }

  draw() {
    const { canvas, view, scale, word } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.points = this.space.places.map(([x, y]) => [
      width / 2 + (x - view.x) * scale.x,
      height / 2 + (y - view.y) * scale.y,
    ]);
    const near = word === null ? [] : [word, ...this.space.neighbours[word]];
    const inClass = (other) => [null, data.map.tags[other]].includes(this.state.tag);
    this.points.forEach(([x, y], other) => {
      pen.globalAlpha = near.includes(other) ? 1 : !inClass(other) ? 0.08 : near.length ? 0.3 : 0.8;
      pen.fillStyle = this.state.colours.get(data.map.tags[other]);
      pen.beginPath();
      pen.arc(x, y, 2.4 + 0.3 * Math.log(data.map.counts[other]), 0, 2 * Math.PI);
      pen.fill();
    });
    const style = getComputedStyle(canvas.parentElement);
    [pen.globalAlpha, pen.strokeStyle] = [0.5, style.color];
    pen.beginPath();
    for (const other of near) {
      pen.moveTo(...this.points[word]);
      pen.lineTo(...this.points[other]);
    }
    pen.stroke();
    this.label(pen, style, near.length ? near : [...this.points.keys()].filter(inClass));
  }

  /** Write the words that fit, in order, each where it covers no earlier one. */
  label(pen, style, words) {
    Object.assign(pen, { globalAlpha: 1, lineWidth: 3, lineJoin: "round", textAlign: "center" });
    Object.assign(pen, { fillStyle: style.color, strokeStyle: style.backgroundColor });
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [gap, shifts] = this.word === null ? [12, [-7]] : [1, [-7, 16, -22, 31, -37]];
    const taken = [];
    for (const word of words) {
      const [[x, y], form] = [this.points[word], data.map.forms[word]];
      if (taken.length === MAP_LABELS) break;
      if (x < 0 || x > width || y < 0 || y > height) continue;
      pen.font = `${word === this.word ? "700 14px" : "12px"} ${style.fontFamily}`;
      const half = pen.measureText(form).width / 2;
      const middle = Math.min(Math.max(x, half), width - half);
      const isFree = (line) =>
        taken.every(
          (box) =>
            Math.abs(box.middle - middle) > box.half + half + gap ||
            Math.abs(box.line - line) > 13 + gap,
        );
      const line = shifts.map((shift) => y + shift).find(isFree);
      if (line === undefined) continue;
      taken.push({ middle, half, line });
      pen.strokeText(form, middle, line);
      pen.fillText(form, middle, line);
    }
  }

  listNeighbours() {
    const buttons = (this.space.neighbours[this.word] ?? []).map((other) => {
      const button = element("button", { type: "button", dir: "auto" }, data.map.forms[other]);
      button.toggleAttribute("data-find");
      return button;
    });
    this.list.replaceChildren(...buttons);
  }
}

function setUpMap({ forms, counts, tags, spaces }) {
  const legend = all("#map-legend button");
  const colourOf = (chip) => getComputedStyle(chip).getPropertyValue("--colour");
  const colours = new Map(legend.map((chip) => [Number(chip.value), colourOf(chip)]));
  const state = { pointed: null, held: null, tag: null, colours };
  const panels = all(".space").map((figure, i) => new Panel(figure, spaces[i], state, choose));
  const [search, caption] = [one("#map-search"), one("#map-word")];

  function choose(word, hold) {
    if (!hold && word === state.pointed) return;
    Object.assign(state, hold ? { held: word, pointed: null } : { pointed: word });
    const shown = panels[0].word;
    caption.replaceChildren();
    if (shown !== null) {
      caption.append(
        element("b", {}, element("bdi", {}, forms[shown])),
        " ",
        element("span", { className: `chip c${tags[shown]}` }, data.labels.at(-1)[tags[shown]]),
        ` occurs ${counted(counts[shown], "time")}`,
      );
    }
    for (const panel of panels) {
      panel.draw();
      panel.listNeighbours();
    }
  }

  search.oninput = () => {
    const wanted = fold(search.value.trim());
    const word = forms.findIndex((form) => fold(form) === wanted);
    choose(word < 0 ? null : word, true);
    if (word >= 0) panels.forEach((panel) => panel.zoomBy(1));
    else if (wanted) caption.append("Not on the map");
  };
  for (const button of all("[data-zoom]")) {
    button.onclick = () => panels.forEach((panel) => panel.zoomBy(Number(button.dataset.zoom)));
  }
  for (const chip of legend) {
    chip.onclick = () => {
      state.tag = state.tag === Number(chip.value) ? null : Number(chip.value);
      for (const other of legend) other.ariaPressed = Number(other.value) === state.tag;
      choose(null, true);
    };
  }
}

if (data.map) setUpMap(data.map);
