// Fills the page. Everything from the data goes in as text, never as markup.

const report = JSON.parse(document.getElementById("data").textContent);
const PALETTE = ["#5aa9ff", "#c792ff", "#ffb454", "#4fd6a3", "#ff7b9c", "#5fe0f0", "#d8e05a", "#b0b8c8"];
const colorOf = (index) => PALETTE[index % PALETTE.length];
const byId = (id) => document.getElementById(id);

const stage = new Stage();
const plots = { times: new Plot(byId("times"), scrubTo), divergence: new Plot(byId("divergence"), scrubTo) };
let scene = null;
let takes = [];
let nextFrame = 0; // Not zero while playing.
let playedAt = 0;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function providerName(index) {
  const dot = element("i", { className: "dot" });
  dot.style.background = colorOf(index);
  return element("span", {}, dot, report.providers[index].label);
}

function fillTable(table, headings, rows) {
  const head = element("tr", {}, ...headings);
  table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...rows));
}

function gaugeCell(result, index, slowest) {
  if (result.status !== "ok") {
    return element("td", { className: result.status === "skipped" ? "quiet" : "bad" }, result.status);
  }
  const bar = element("i", {});
  bar.style.width = `${(result.stepMedianMs / slowest) * 62}px`;
  bar.style.background = colorOf(index);
  const className = result.best.includes("stepMedianMs") ? "gauge best" : "gauge";
  return element("td", {}, element("div", { className }, bar, result.shown.stepMedianMs));
}

function fillOverview() {
  const headings = report.providers.map((_, i) => element("th", {}, providerName(i)));
  const rows = report.scenes.map(({ name, results }, index) => {
    const slowest = Math.max(...results.map((it) => it.stepMedianMs ?? 0));
    const cells = results.map((it, i) => gaugeCell(it, i, slowest));
    return element("tr", { onclick: () => showScene(index) }, element("th", { title: name }, name), ...cells);
  });
  fillTable(byId("overview"), [element("th", {}, "scene"), ...headings], rows);
}

function fillFixedParts() {
  byId("machine").textContent = `Swivel ${report.version} on ${report.machine}. ${report.method}`;
  byId("summary").append(...report.summary.map((sentence) => element("li", {}, sentence)));
  fillOverview();
  report.scenes.forEach(({ name }, index) => {
    byId("tabs").append(element("button", { type: "button", onclick: () => showScene(index) }, name));
  });
  report.providers.forEach(({ engine, notes }, i) => {
    const text = notes ? `${engine}. ${notes}` : engine;
    byId("providers").append(element("dt", {}, providerName(i)), element("dd", {}, text));
  });
  for (const { title, help } of report.columns) {
    byId("columns").append(element("dt", {}, title), element("dd", {}, help));
  }
}

function figureCell(result, key) {
  const isBad = (key === "repeats" && !result.repeats) || (key === "tunnelled" && result.tunnelled > 0);
  const className = result.best.includes(key) ? "best" : isBad ? "bad" : "";
  const counts = key === "eventCount" ? Object.entries(result.events).filter(([, count]) => count) : [];
  const title = counts.map(([kind, count]) => `${count} ${kind}`).join("\n");
  return element("td", { className, title }, result.shown[key]);
}

function fillFigures() {
  const columns = report.columns.filter(({ key }) => scene.results.some((it) => it[key] != null));
  const headings = columns.map(({ title, unit, help }) =>
    element("th", { title: help }, title, element("small", {}, unit)));
  const rows = scene.results.map((result, i) => {
    const className = result.status === "skipped" ? "message quiet" : "message bad";
    const cells = result.status === "ok"
      ? columns.map(({ key }) => figureCell(result, key))
      : [element("td", { className, colSpan: columns.length || 1 }, `${result.status}: ${result.message}`)];
    return element("tr", {}, element("th", {}, providerName(i)), ...cells);
  });
  fillTable(byId("figures"), [element("th", {}, "provider"), ...headings], rows);

  const remarks = scene.results.filter((it) => it.status === "ok").flatMap((it) => [
    it.message && `${it.provider}: ${it.message}`,
    !it.playback && `${it.provider}: no playback, since there is nothing to draw or too much`,
  ]);
  byId("remarks").replaceChildren(...[scene.remark, ...remarks].filter(Boolean).map((it) => element("li", {}, it)));
}

function drawPlots() {
  const curves = (key, dashed) => scene.results.flatMap((result, i) =>
    result[key] ? [{ series: result[key], color: colorOf(i), name: result.provider, dashed }] : []);
  plots.times.draw(curves("stepMs"), scene.steps, { floor: 1e-4, label: String });
  plots.divergence.draw([...curves("nudgedDivergenceMeters", true), ...curves("divergenceMeters")], scene.steps, {
    floor: 1e-5,
    limit: report.partingMeters,
    label: (meters) => (meters < 1 ? `${Number((meters * 1000).toPrecision(3))} mm` : `${meters} m`),
  });
}

function fitCamera() {
  const edge = (pick, side) => pick(...takes.map(({ film }) => film.bounds[side]));
  stage.fit([edge(Math.min, 0), edge(Math.min, 1), edge(Math.max, 2), edge(Math.max, 3)]);
}

function layOutPanes() {
  const groups = byId("overlay").checked && takes.length ? [takes] : takes.map((take) => [take]);
  const panes = groups.map((group) => ({ canvas: element("canvas", {}), takes: group }));
  const holder = byId("panes");
  holder.replaceChildren(...panes.map(({ canvas, takes: shown }) => {
    const caption = element("figcaption", {}, ...shown.map(({ index }) => providerName(index)));
    return element("figure", { className: "pane" }, caption, canvas);
  }));
  // A wide scene gets fewer, wider panes.
  const aspect = takes.length ? stage.size[0] / stage.size[1] : 1;
  const rows = Math.ceil(panes.length / (aspect > 2 ? 2 : 4));
  const columns = Math.ceil(panes.length / rows) || 1;
  const height = Math.min(Math.max(holder.clientWidth / columns / aspect, 150), columns > 1 ? 400 : 560);
  holder.style.setProperty("--columns", columns);
  holder.style.setProperty("--height", `${Math.round(height)}px`);
  stage.show(panes, scene.settings.up[1] > 0);
  seek(stage.step);
}

function seek(step) {
  stage.step = Math.max(Math.min(step, scene.steps), 1);
  const whole = Math.floor(stage.step);
  byId("scrub").value = whole;
  byId("clock").value = `step ${whole} of ${scene.steps}, ${(whole / scene.hz).toFixed(1)} s`;
  Object.values(plots).forEach((plot) => plot.mark(stage.step));
  stage.draw();
}

function scrubTo(step) {
  setPlaying(false);
  seek(step);
}

function setPlaying(plays) {
  cancelAnimationFrame(nextFrame);
  nextFrame = plays ? requestAnimationFrame(advance) : 0;
  playedAt = performance.now();
  byId("play").textContent = plays ? "Pause" : "Play";
}

function advance(now) {
  seek(stage.step + (Math.max(now - playedAt, 0) / 1000) * scene.hz * byId("speed").value);
  playedAt = now;
  nextFrame = requestAnimationFrame(advance);
  if (stage.step >= scene.steps) {
    setPlaying(false);
  }
}

async function showScene(index, step = 1) {
  const chosen = (scene = report.scenes[index]);
  [...byId("tabs").children].forEach((tab, i) => tab.setAttribute("aria-pressed", i === index));
  byId("name").textContent = scene.name;
  byId("about").textContent = scene.about;
  byId("setup").textContent = scene.setup;
  byId("scrub").max = scene.steps;
  setPlaying(false);
  fillFigures();
  drawPlots();

  const films = await Promise.all(scene.results.map(({ playback }) => playback && readFilm(playback)));
  if (scene === chosen) {
    takes = films.flatMap((film, i) => (film ? [{ film, index: i, color: colorOf(i) }] : []));
    byId("controls").hidden = takes.length === 0;
    stage.step = step;
    fitCamera();
    layOutPanes();
  }
}

// "#scene=pile&step=200" opens the page there.
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const index = report.scenes.findIndex(({ name }) => name === link.get("scene"));
  showScene(Math.max(index, 0), Number(link.get("step")) || 1);
}

byId("play").onclick = () => {
  if (!nextFrame && stage.step >= scene.steps) {
    seek(1);
  }
  setPlaying(!nextFrame);
};
byId("scrub").oninput = (event) => scrubTo(Number(event.target.value));
byId("overlay").onchange = layOutPanes;
byId("fit").onclick = () => {
  fitCamera();
  stage.draw();
};
addEventListener("resize", layOutPanes);
addEventListener("hashchange", followLink);

fillFixedParts();
followLink();
