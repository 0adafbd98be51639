"use strict";
// Users' text reaches the document only as text nodes, which is all that element() can make of a string.
const data = JSON.parse(document.getElementById("data").textContent);
const [canvas, legend, panel, colouring] = ["map", "legend", "case", "colouring"].map(id => document.getElementById(id));
const GREY = "#b4bcc4", RAMP = [[196, 72, 0], [226, 200, 130], [0, 100, 170]], MARGIN = 16, REACH = 14, PAGE = 15;
const dotOf = new Map(data.mapped.map((row, dot) => [row, dot]));
let selected = null, highlighted = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function classColour(number) {
  if (number < 0) return GREY;
  return data.colours[number] ?? `hsl(${(number * 137.5) % 360} ${[55, 75][number % 2]}% ${[32, 46, 62][number % 3]}%)`;
}

function shadeColour(value) {
  if (value === null) return GREY;
  const along = 2 * Math.min(1, Math.max(0, value)), step = along < 1 ? 0 : 1;
  return `rgb(${RAMP[step].map((from, at) => Math.round(from + (RAMP[step + 1][at] - from) * (along - step)))})`;
}

function classTag(number) {
  const dot = element("span", "dot");
  dot.style.background = classColour(number);
  const words = (data.classes[number] ?? "no label").split(/(?<=[_.|])/); // where a long name may wrap
  return element("span", "tag", dot, element("span", "", ...words.flatMap(word => [word, element("wbr")])));
}

const opening = row => element("span", "opening", data.texts[row].trim().replace(/\s*\n\s*/g, " · ") + (data.cut[row] ? " …" : ""));

// The map

function pointOf(dot) {
  const [x, y] = data.xy[dot];
  return [MARGIN + x * (canvas.clientWidth - 2 * MARGIN), MARGIN + y * (canvas.clientHeight - 2 * MARGIN)];
}

function draw() {
  const scale = Math.max(2, devicePixelRatio), pen = canvas.getContext("2d"), byLabel = colouring.value === "label";
  [canvas.width, canvas.height] = [canvas.clientWidth * scale, canvas.clientHeight * scale];
  pen.scale(scale, scale);
  const radius = Math.min(5, Math.max(1.6, canvas.clientWidth / 5 / Math.sqrt(data.mapped.length)));
  const circle = (dot, size) => { pen.beginPath(); pen.arc(...pointOf(dot), size, 0, 2 * Math.PI); };
  data.mapped.forEach((row, dot) => {
    pen.globalAlpha = byLabel && highlighted !== null && data.labels[row] !== highlighted ? 0.07 : 0.85;
    pen.fillStyle = byLabel ? classColour(data.labels[row]) : shadeColour(data.shades[row]);
    circle(dot, radius);
    pen.fill();
  });
  pen.globalAlpha = 1;
  pen.strokeStyle = "#1d2733";
  const own = dotOf.get(selected);
  for (const dot of (data.neighbours[selected] ?? []).map(row => dotOf.get(row)).filter(dot => dot !== undefined)) {
    circle(dot, radius + 1);
    if (own !== undefined) { pen.moveTo(...pointOf(dot)); pen.lineTo(...pointOf(own)); }
    pen.stroke();
  }
  if (own !== undefined) { pen.lineWidth = 2.5; circle(own, radius + 4); pen.stroke(); }
}

function drawLegend() {
  if (colouring.value !== "label") {
    const ramp = element("span", "ramp");
    ramp.style.background = `linear-gradient(to right, ${[0, 0.5, 1].map(shadeColour)})`;
    return legend.replaceChildren(`${data.shade}: 0`, ramp, "1 (grey: undefined)");
  }
  const numbers = [...new Set(data.mapped.map(row => data.labels[row]))];
  numbers.sort((a, b) => inOrder(data.classes[a] ?? "", data.classes[b] ?? ""));
  legend.replaceChildren(...numbers.map(number => {
    const button = element("button", "", classTag(number));
    button.title = "Show this class alone";
    button.onclick = () => {
      highlighted = highlighted === number ? null : number;
      for (const other of legend.children) other.ariaPressed = other === button && highlighted !== null;
      draw();
    };
    return button;
  }));
}

function neighbourButton(row, similarity) {
  const name = data.classes.length ? [classTag(data.labels[row]), " · "] : [];
  const button = element("button", "neighbour", element("span", "similarity", (similarity / 100).toFixed(2)),
    ...name, element("span", "id", data.ids[row]), opening(row));
  button.onclick = () => select(row);
  return button;
}

function select(row) {
  selected = row;
  const near = data.neighbours[row], cut = data.cut[row], shade = data.shades[row];
  const facts = [shade !== null && `${data.shade} ${shade.toFixed(2)}`, !dotOf.has(row) && "not in the map's sample"];
  panel.replaceChildren(
    element("h3", "", data.ids[row]),
    element("p", "", data.classes.length ? classTag(data.labels[row]) : ""),
    element("p", "note", facts.filter(Boolean).join(" · ")),
    element("p", "text", data.texts[row] + (cut ? " …" : "")),
    element("p", "note cut", cut ? `Cut here: ${cut.toLocaleString("en")} more characters are not in this page.` : ""),
    element("h4", "", "Nearest neighbours, with their similarity"),
    ...(near?.length ? near.map((other, rank) => neighbourButton(other, data.similarities[row][rank]))
      : [element("p", "note", near ? "No case is similar to this one." : "To keep this page small, they are not in it.")]),
  );
  panel.scrollTop = 0;
  draw();
}

canvas.onclick = event => {
  const gaps = data.mapped.map((_, dot) => {
    const [x, y] = pointOf(dot);
    return Math.hypot(x - event.offsetX, y - event.offsetY);
  });
  const least = Math.min(...gaps);
  if (least <= REACH) select(data.mapped[gaps.indexOf(least)]);
};
colouring.onchange = () => { highlighted = null; drawLegend(); draw(); };

// The suspects

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

function listSuspects() {
  const [search, more, tally] = ["search", "more", "tally"].map(id => document.getElementById(id));
  const headers = document.querySelectorAll("#suspects th");
  const suspects = data.suspects.map(([row, suggested, suspicion]) => ({
    row, suspicion, number: suggested,
    id: data.ids[row], label: data.classes[data.labels[row]], suggested: data.classes[suggested], text: data.texts[row],
  }));
  let key = "suspicion", direction = -1, most = PAGE;

  function line(suspect) {
    const cells = [element("button", "", suspect.id), classTag(data.labels[suspect.row]), classTag(suspect.number),
      suspect.suspicion.toFixed(2), opening(suspect.row)];
    const made = element("tr", "", ...cells.map(cell => element("td", "", cell)));
    made.onclick = () => { select(suspect.row); panel.scrollIntoView({ block: "nearest" }); };
    return made;
  }

  function update() {
    const wanted = search.value.trim().toLowerCase();
    const found = suspects.filter(s => [s.id, s.label, s.suggested, s.text].some(v => v.toLowerCase().includes(wanted)));
    found.sort((a, b) => direction * (key === "suspicion" ? a[key] - b[key] : inOrder(a[key], b[key])));
    document.querySelector("#suspects tbody").replaceChildren(...found.slice(0, most).map(line));
    tally.textContent = `Showing ${Math.min(most, found.length)} of ${found.length.toLocaleString("en")}.`;
    more.hidden = found.length <= most;
    for (const header of headers) header.ariaSort = header.dataset.key !== key ? null : direction > 0 ? "ascending" : "descending";
  }

  for (const header of headers) {
    header.onclick = () => { [key, direction] = [header.dataset.key, header.dataset.key === key ? -direction : 1]; update(); };
  }
  search.oninput = () => { most = PAGE; update(); };
  more.onclick = () => { most += 4 * PAGE; update(); };
  update();
}

if (data.suspects.length) listSuspects();
drawLegend();
select(data.suspects.find(([row]) => dotOf.has(row))?.[0] ?? data.mapped[0]);
new ResizeObserver(draw).observe(canvas);
