// The plotly charts. Each takes `choose`, which it calls with the number of a clicked topic.

const MOST_LABELLED_TOPICS = 250;
const GRID = { gridcolor: "#eef1f5", zerolinecolor: "#c8cfd9", fixedrange: true, automargin: true };

// Plotly reads tags and links in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const clipped = (text, most) => ([...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text);
const labelOf = (topic, nWords) => plain(clipped(nameOf(topic, nWords), 70));

function listedAxis(labels, more) {
  const tickvals = labels.map((_, index) => index);
  return { ...GRID, tickvals, ticktext: labels, ticks: "", showgrid: false, zeroline: false, ...more };
}

function topicAxis(mostTicks) {
  const dtick = Math.ceil(report.topics.length / mostTicks);
  return { ...GRID, dtick, ticks: "", showgrid: false, zeroline: false, title: { text: "Topic" } };
}

function draw(id, trace, layout, onClick) {
  byId(`${id}-card`).hidden = false;
  const shared = {
    font: { family: "system-ui, sans-serif", size: 12, color: "#1d2733" },
    margin: { l: 4, r: 4, t: 8, b: 4 },
    hovermode: "closest",
    hoverlabel: { bgcolor: "white", bordercolor: "#c8cfd9", font: { color: "#1d2733" } },
  };
  const chart = byId(id);
  if (layout.height) chart.style.height = `${layout.height}px`;
  const sized = { ...shared, width: chart.clientWidth, ...layout };
  Plotly.react(chart, [{ hoverinfo: "text", ...trace }], sized, { displayModeBar: false });
  const click = trace.type === "icicle" ? "plotly_icicleclick" : "plotly_click";
  chart.removeAllListeners(click);
  chart.on(click, (event) => {
    onClick?.(event.points[0]);
    return false; // or a tree would zoom in
  });
}

// `matches` gives a searched word's share in each topic; the topics without any fade.
function drawMap(chosen, matches, choose) {
  const { topics } = report;
  const { clientWidth: width, clientHeight: height } = byId("map");
  const extent = (axis) => [
    Math.min(...topics.map((topic) => topic[axis] - topic.radius)),
    Math.max(...topics.map((topic) => topic[axis] + topic.radius)),
  ];
  const [across, up] = [extent("x"), extent("y")];
  const scale = 0.94 * Math.min(width / (across[1] - across[0]), height / (up[1] - up[0]));
  const axis = ([low, high], pixels) => {
    const range = [-1, 1].map((side) => (low + high + (side * pixels) / scale) / 2);
    return { range, visible: false, fixedrange: true };
  };
  const sizes = topics.map((topic) => 2 * topic.radius * scale);
  const faded = (topic) => matches && !matches.has(topic.number);
  const labelled = (topic) => topics.length <= MOST_LABELLED_TOPICS || topic === chosen;
  const fontSize = (size) => Math.max(9, Math.min(12, 7 + size / 16));
  const caption = (topic) => {
    const size = sizes[topic.number];
    const room = Math.floor(size / (0.58 * fontSize(size)));
    const words = size < 36 ? [] : topic.heap.slice(0, size < 80 ? 1 : 3);
    return [`<b>${topic.number}</b>`, ...words.map((word) => plain(clipped(word, room)))].join("<br>");
  };
  const trace = {
    type: "scatter",
    mode: "markers+text",
    x: topics.map((topic) => topic.x),
    y: topics.map((topic) => topic.y),
    text: topics.map((topic) => (labelled(topic) ? caption(topic) : "")),
    hovertext: topics.map((topic) => `${labelOf(topic, 6)}<br>${percent(topic.share)}`),
    textfont: {
      size: sizes.map(fontSize),
      color: topics.map((topic) => (topic === chosen ? "white" : faded(topic) ? "#b4bcc7" : "#1d2733")),
    },
    marker: {
      size: sizes,
      opacity: 1,
      color: topics.map((topic) => colourOf(topic) + (topic === chosen ? "" : faded(topic) ? "0c" : "40")),
      line: { width: 1, color: topics.map((topic) => (faded(topic) ? "#e2e6ec" : colourOf(topic))) },
    },
  };
  const layout = { xaxis: axis(across, width), yaxis: axis(up, height), margin: { l: 0, r: 0, t: 0, b: 0 } };
  draw("map", trace, { ...layout, height }, (point) => choose(point.pointIndex));
}

const DIVERGING = { zmid: 0, colorscale: [[0, "#c8551f"], [0.5, "#f7f8fa"], [1, "#2f6690"]] };
const SEQUENTIAL = { zmin: 0, colorscale: [[0, "#f7f8fa"], [0.35, "#7fb0d3"], [1, "#17405f"]] };

function heatmapOf(z, rowNames, format, colours) {
  const gap = report.topics.length > 120 ? 0 : 1;
  const tickformat = format === percent ? ".2~%" : "";
  const text = z.map((row, r) =>
    row.map((value, k) => `${rowNames[r]}<br>${labelOf(report.topics[k], 4)}<br>${format(value)}`),
  );
  const colorbar = { thickness: 10, outlinewidth: 0, tickformat, ypad: 0 };
  return { type: "heatmap", z, text, xgap: gap, ygap: gap, colorbar, ...colours };
}

function drawHeatmap(column, choose) {
  const names = column.groups.map((name) => plain(clipped(name, 32)));
  const trace = heatmapOf(column.means, names, amount, report.probabilistic ? SEQUENTIAL : DIVERGING);
  const yaxis = listedAxis(names, { autorange: "reversed" });
  draw("heatmap", trace, { height: 90 + 20 * names.length, xaxis: topicAxis(25), yaxis }, (point) => choose(point.x));
}

function drawCorrelations(choose) {
  const names = report.topics.map((topic) => labelOf(topic, 4));
  const others = report.correlations.map((row, k) => row.with(k, 0));
  const trace = { ...heatmapOf(report.correlations, names, signed, DIVERGING), z: others };
  const layout = { height: 480, xaxis: topicAxis(15), yaxis: { ...topicAxis(25), autorange: "reversed" } };
  draw("correlations", trace, layout, (point) => choose(point.y));
}

function drawEffects(choose) {
  const topics = report.topics.toSorted((a, b) => effectOf(b) - effectOf(a));
  const trace = {
    type: "scatter",
    mode: "markers",
    x: topics.map(effectOf),
    hovertext: topics.map((topic) => `${labelOf(topic, 6)}<br>${signed(effectOf(topic))}`),
    marker: { size: 12, color: topics.map(colourOf) },
  };
  const labels = topics.map((topic) => labelOf(topic, 5));
  const yaxis = listedAxis(labels, { range: [topics.length - 0.5, -0.5], showgrid: true });
  const layout = { height: 40 + 22 * topics.length, xaxis: { ...GRID, side: "top" }, yaxis };
  draw("effects", trace, layout, (point) => choose(topics[point.pointIndex].number));
}

function drawTree(choose) {
  const { topics, parents } = report;
  const trace = {
    type: "icicle",
    ids: topics.map((topic) => `t${topic.number}`),
    parents: parents.map((parent) => (parent < 0 ? "" : `t${parent}`)),
    labels: topics.map((topic) => labelOf(topic, 5)),
    hovertext: topics.map((topic) => `${labelOf(topic, 8)}<br>${percent(topic.share)}`),
    marker: { colors: topics.map((topic) => colourOf(topic) + "40"), line: { color: "white", width: 1 } },
    textfont: { color: "#1d2733" },
    leaf: { opacity: 1 },
    pathbar: { visible: false },
    sort: false,
  };
  const nLeaves = topics.length - new Set(parents).size + 1;
  draw("tree", trace, { height: 20 + 23 * nLeaves }, (point) => choose(point.pointNumber));
}

function drawTraining() {
  const y = report.objectives;
  const x = y.map((_, index) => index + 1);
  const trace = { type: "scatter", mode: "lines+markers", x, y, hoverinfo: "x+y", line: { color: COLOURS[0] } };
  const xaxis = { ...GRID, zeroline: false, title: { text: "Iteration" }, dtick: Math.ceil(y.length / 15) };
  draw("training", trace, { height: 220, xaxis, yaxis: { ...GRID, tickformat: ",.8~r" } });
}
