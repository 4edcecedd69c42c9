// Plays the films that playback.h describes, side by side or overlaid.

// As in swivel/debug.h.
const FIGURE = { POLYGON: 2, CIRCLE: 3, CAPSULE: 4, RING: 5 };
const LOOK = { STATIC: 1, SLEEPING: 4, TRIGGER: 6, ONE_WAY: 7, ZONE: 8 };
const TURN = 2 * Math.PI;

class ByteReader {
  constructor(buffer) {
    this.view = new DataView(buffer);
    this.at = 0;
  }

  whole() {
    for (let value = 0, weight = 1; ; weight *= 128) {
      const byte = this.view.getUint8(this.at++);
      value += (byte & 127) * weight;
      if (byte < 128) {
        return value;
      }
    }
  }

  signed() {
    const value = this.whole();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  float() {
    this.at += 4;
    return this.view.getFloat32(this.at - 4, true);
  }

  list(read) {
    return Array.from({ length: this.whole() }, read);
  }
}

function outlineOf(kind, radius, points) {
  const path = new Path2D();
  const [[x, y]] = points;
  if (kind === FIGURE.CIRCLE || kind === FIGURE.RING) {
    path.arc(x, y, radius, 0, TURN);
  } else if (kind === FIGURE.CAPSULE || (kind === FIGURE.POLYGON && radius > 0)) {
    // An arc about each corner, from the normal of the side before it to that of the side after.
    const normal = ([fromX, fromY], [toX, toY]) => Math.atan2(fromX - toX, toY - fromY);
    points.forEach((corner, i) => {
      const next = points[(i + 1) % points.length];
      path.arc(...corner, radius, normal(points.at(i - 1), corner), normal(corner, next));
    });
    path.closePath();
  } else {
    points.forEach((point) => path.lineTo(...point));
    if (kind === FIGURE.POLYGON) {
      path.closePath();
    }
  }
  return path;
}

function readFigure(bytes) {
  const kind = bytes.whole();
  const color = "#" + bytes.whole().toString(16).padStart(6, "0");
  const look = bytes.whole();
  const radius = bytes.float();
  const points = bytes.list(() => [bytes.float(), bytes.float()]);
  return {
    // Colour is for telling providers apart, so plain scenery is grey.
    color: look === LOOK.STATIC ? "#76849a" : color,
    isAsleep: look === LOOK.SLEEPING,
    isScenery: [LOOK.STATIC, LOOK.TRIGGER, LOOK.ONE_WAY, LOOK.ZONE].includes(look),
    isFilled: kind === FIGURE.POLYGON || kind === FIGURE.CIRCLE || kind === FIGURE.CAPSULE,
    path: outlineOf(kind, radius, points),
  };
}

function readChannel(bytes, length, scale, hasPace) {
  const values = new Float32Array(length);
  for (let i = 0, value = 0, pace = 0; i < length; i++) {
    const change = bytes.signed() + pace;
    value += change;
    pace = hasPace && i > 0 ? change : 0;
    values[i] = value * scale;
  }
  return values;
}

async function readFilm(base64) {
  const packed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new ByteReader(await new Response(stream).arrayBuffer());
  const quantum = bytes.float();
  const bounds = [bytes.float(), bytes.float(), bytes.float(), bytes.float()];
  const steps = bytes.list(() => bytes.whole());
  const drawings = [[], ...bytes.list(() => bytes.list(() => readFigure(bytes)))];
  const tracks = bytes.list(() => ({ first: bytes.whole(), length: bytes.whole() }));
  const scales = { drawing: 1, x: quantum, y: quantum, angle: TURN / 1024 };
  for (const [name, scale] of Object.entries(scales)) {
    for (const track of tracks) {
      track[name] = readChannel(bytes, track.length, scale, name !== "drawing");
    }
  }
  return { bounds, steps, drawings, tracks };
}

// Calls `visit` with the figures and pose of each body at `step`, which may lie between frames.
function eachBody({ steps, drawings, tracks }, step, visit) {
  const frame = Math.max(steps.findLastIndex((it) => it <= step), 0);
  const share = frame + 1 < steps.length ? (step - steps[frame]) / (steps[frame + 1] - steps[frame]) : 0;
  for (const track of tracks) {
    const now = frame - track.first;
    if (track.drawing[now]) {
      const next = track.drawing[now + 1] ? now + 1 : now;
      const mix = (values) => values[now] + (values[next] - values[now]) * share;
      visit(drawings[track.drawing[now]], mix(track.x), mix(track.y), mix(track.angle));
    }
  }
}

// Canvases that share one camera and one moment.
class Stage {
  constructor() {
    this.panes = [];
    this.step = 1;
  }

  // Each pane has a `canvas` and `takes`, which each have a `film` and a `color`.
  show(panes, yIsUp) {
    this.panes = panes;
    this.ySign = yIsUp ? -1 : 1;
    panes.forEach(({ canvas }) => this.listen(canvas));
  }

  fit(bounds) {
    const [left, top, right, bottom] = bounds;
    this.size = [Math.max(right - left, 0.01), Math.max(bottom - top, 0.01)];
    this.center = [(left + right) / 2, (top + bottom) / 2];
    this.zoom = 1;
  }

  pixelsPerMeter(canvas) {
    return 0.93 * this.zoom * Math.min(canvas.clientWidth / this.size[0], canvas.clientHeight / this.size[1]);
  }

  pan(canvas, dx, dy) {
    const scale = this.pixelsPerMeter(canvas);
    this.center = [this.center[0] - dx / scale, this.center[1] - (dy / scale) * this.ySign];
  }

  listen(canvas) {
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) {
        this.pan(canvas, event.movementX, event.movementY);
        this.draw();
      }
    });
    // A plain wheel is left to scroll the page.
    canvas.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        const dx = event.offsetX - canvas.clientWidth / 2;
        const dy = event.offsetY - canvas.clientHeight / 2;
        this.pan(canvas, -dx, -dy);
        this.zoom = Math.min(Math.max(this.zoom * Math.exp(-event.deltaY / 300), 0.05), 200);
        this.pan(canvas, dx, dy);
        this.draw();
      }
    });
  }

  drawTake(canvas, { film, color }, isOverlaid, showsScenery) {
    const pen = canvas.getContext("2d");
    const scale = this.pixelsPerMeter(canvas) * devicePixelRatio;
    const yScale = scale * this.ySign;
    pen.lineWidth = (0.9 * devicePixelRatio) / scale;
    pen.lineJoin = "round";
    let inUse = null;
    eachBody(film, this.step, (figures, x, y, angle) => {
      const cos = Math.cos(angle);
      const sin = Math.sin(angle);
      pen.setTransform(cos * scale, sin * yScale, -sin * scale, cos * yScale,
        canvas.width / 2 + (x - this.center[0]) * scale, canvas.height / 2 + (y - this.center[1]) * yScale);
      for (const figure of figures.filter((it) => showsScenery || !it.isScenery)) {
        const ink = figure.isScenery ? figure.color : color;
        const fill = ink + (isOverlaid || figure.isAsleep ? "22" : "55");
        if (fill !== inUse) {
          pen.strokeStyle = ink;
          pen.fillStyle = inUse = fill;
        }
        if (figure.isFilled) {
          pen.fill(figure.path);
        }
        pen.stroke(figure.path);
      }
    });
  }

  draw() {
    for (const { canvas, takes } of this.panes) {
      canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
      canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
      // Adding light makes bodies white where the providers agree.
      canvas.getContext("2d").globalCompositeOperation = takes.length > 1 ? "lighter" : "source-over";
      takes.forEach((take, i) => this.drawTake(canvas, take, takes.length > 1, i === 0));
    }
  }
}
