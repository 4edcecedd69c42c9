// A line plot over a scene's steps, with a logarithmic y axis and a cursor.
class Plot {
  static AREA = { left: 58, right: 590, top: 10, bottom: 168 };

  // `onSeek` gets the step under the pointer while its button is down.
  constructor(svg, onSeek) {
    this.svg = svg;
    const seek = (event) => {
      if (event.buttons === 1) {
        const box = svg.getBoundingClientRect();
        const x = ((event.clientX - box.left) / box.width) * svg.viewBox.baseVal.width;
        const { left, right } = Plot.AREA;
        onSeek(Math.round(((x - left) / (right - left)) * this.steps));
      }
    };
    svg.addEventListener("pointerdown", seek);
    svg.addEventListener("pointermove", seek);
  }

  add(tag, attributes, text = "") {
    const node = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) {
      node.setAttribute(name, value);
    }
    node.textContent = text;
    return this.svg.appendChild(node);
  }

  x(step) {
    const { left, right } = Plot.AREA;
    return left + (Math.min(step, this.steps) / this.steps) * (right - left);
  }

  y(value) {
    const { top, bottom } = Plot.AREA;
    const share = Math.log(Math.max(value, this.low) / this.low) / Math.log(this.high / this.low);
    return bottom - share * (bottom - top);
  }

  addLevel(value, className) {
    const y = this.y(value);
    this.add("line", { class: className, x1: Plot.AREA.left, x2: Plot.AREA.right, y1: y, y2: y });
  }

  addAxes(label) {
    const { left, bottom } = Plot.AREA;
    const multiples = this.high / this.low > 300 ? [1] : [1, 2, 5];
    for (let power = Math.floor(Math.log10(this.low)); 10 ** power <= this.high; power++) {
      for (const value of multiples.map((times) => Number(`${times}e${power}`))) {
        if (value >= this.low && value <= this.high) {
          this.addLevel(value, "rule");
          this.add("text", { x: left - 7, y: this.y(value) + 3.5, "text-anchor": "end" }, label(value));
        }
      }
    }
    const decade = 10 ** Math.floor(Math.log10(Math.max(this.steps / 8, 1)));
    const gap = [1, 2, 5, 10].map((times) => times * decade).find((it) => this.steps / it <= 8);
    for (let step = 0; step <= this.steps; step += gap) {
      this.add("text", { x: this.x(step), y: bottom + 16, "text-anchor": "middle" }, step || "step");
    }
  }

  // Each curve has `series`, `color`, `name` and perhaps `dashed`. Values under `floor` lie on the
  // axis, and `limit` is marked with a dotted line.
  draw(curves, steps, { floor, limit, label }) {
    const values = curves.flatMap((curve) => curve.series.values).concat(limit ?? []);
    const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? floor);
    this.steps = Math.max(steps, 1);
    this.low = Math.max(least / 1.3, floor);
    this.high = values.reduce((a, b) => Math.max(a, b * 1.3), this.low * 4);
    this.svg.replaceChildren();
    this.addAxes(label);
    if (limit) {
      this.addLevel(limit, "limit");
    }
    for (const { series, color, name, dashed } of curves) {
      const points = series.values.map((value, i) => [this.x((i + 1) * series.everySteps), this.y(value)]);
      const className = dashed ? "curve dashed" : "curve";
      const line = this.add("polyline", { class: className, stroke: color, points: points.join(" ") });
      line.append(this.add("title", {}, name));
    }
    this.cursor = this.add("line", { class: "cursor", y1: Plot.AREA.top, y2: Plot.AREA.bottom });
  }

  mark(step) {
    this.cursor.setAttribute("transform", `translate(${this.x(step)})`);
  }
}
