"use strict";
// Fills the page from its data, and joins the map and the controls to the cartoons.

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

byId("meaning").textContent = data.meaning;
for (const id of ["facts", "settings"]) {
  for (const [name, value, other] of data[id]) {
    const entry = element(byId(id), "div", "", value.length > 36 ? "long" : "");
    element(entry, "dt", name);
    element(entry, "dd", value);
    if (other) element(entry, "dd", `reference ${other}`);
  }
}
const charts = Object.fromEntries(Object.entries(data.charts).map(([id, spec]) => [id, new Chart(byId(id), spec)]));
charts.components.canvas.previousSibling.append("Click a point to see that frame.");
charts.rmsf.canvas.onmousemove = ({ offsetX, target }) => {
  const row = Math.round((offsetX - charts.rmsf.x(0)) / (charts.rmsf.x(1) - charts.rmsf.x(0)));
  target.title = row in data.residues ? `${data.residues[row]}: ${data.sides.map(side => side.rmsf[row]).join(" and ")} Å` : "";
};

const sorted = data.sides.flatMap(side => side.rmsf).sort((a, b) => a - b);
const limits = [sorted[0], Math.max(sorted[Math.floor(0.95 * sorted.length)], sorted[0] + 0.1)];
addScale(byId("key"), `RMSF ${limits[0].toFixed(1)}`, FLEXIBLE, `${limits[1].toFixed(1)} Å`);

const boxes = data.sides.map(side => {
  const box = element(byId("viewers"), "div", "", "viewer");
  if (data.sides.length > 1) element(box, "span", side.label);
  return box;
});
const drawable = document.createElement("canvas").getContext("webgl") !== null;
if (!drawable) boxes[0].textContent = "This browser has WebGL turned off, so it cannot draw the protein.";
const cartoons = drawable ? data.sides.map((side, k) => new Cartoon(boxes[k], side, data, limits)) : [];
if (cartoons.length > 1) cartoons.forEach((one, k) => one.view.linkViewer(cartoons[1 - k].view));

function show(chosen) {
  const { places, label } = data.sides[chosen.side], count = Math.min(places.length, Math.ceil(6000 / data.residues.length), 20);
  const others = byId("overlay").checked ? Array.from({ length: count }, (_, k) => Math.round((k * (places.length - 1)) / Math.max(count - 1, 1))) : [];
  cartoons[chosen.side]?.show([chosen.frame, ...others]);
  charts.components.draw(chosen);
  const columns = chosen.side ? [] : Object.entries(data.columns).map(([name, values]) => `${name.replaceAll("_", " ")} ${values[chosen.frame]}`);
  byId("caption").textContent = [`Frame ${places[chosen.frame]}${chosen.side ? ` of the ${label}` : ""}`, ...columns].join(" · ");
  if (!chosen.side) byId("slider").value = chosen.frame;
}

function showAll(frame) {
  for (let side = data.sides.length - 1; side >= 0; side--) show({ side, frame: frame % data.sides[side].places.length });
}

let timer = null;
function play(on) {
  clearTimeout(timer);
  byId("play").textContent = on ? "Pause" : "Play";
  timer = on ? setTimeout(() => { showAll(+byId("slider").value + 1); play(true); }, data.ordered ? 50 : 300) : null;
}

byId("slider").max = data.sides[0].places.length - 1;
byId("slider").oninput = byId("overlay").onchange = () => showAll(+byId("slider").value);
byId("play").onclick = () => play(timer === null);
charts.components.canvas.onclick = event => {
  const chosen = charts.components.pick(event);
  if (chosen) { play(false); show(chosen); }
};
showAll(0);
