"use strict";

const input = document.getElementById("input");
const TOP = Number(input.max);
let samples, outputs, relays;

function add(panel, name, attributes) {
  const shape = document.createElementNS(panel.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
  return panel.appendChild(shape);
}

// The last maximum, then the last minimum after it, and so on, as in the Lean specification.
function stackTimes() {
  const times = [];
  for (let from = 0; from < samples.length; from = times.at(-1) + 1) {
    const extreme = (times.length % 2 ? Math.min : Math.max)(...samples.slice(from));
    times.push(samples.lastIndexOf(extreme));
  }
  return times;
}

function feed(value) {
  for (const relay of relays) relay.on = value >= relay.alpha || (relay.on && value > relay.beta);
  samples.push(value);
  outputs.push(relays.filter((relay) => relay.on).length);
}

function moveTo(value) {
  while (samples.at(-1) !== value) feed(samples.at(-1) + Math.sign(value - samples.at(-1)));
  input.value = value;
}

function draw() {
  const [history, loops] = ["history", "loops"].map((id) => document.getElementById(id));
  const duration = Math.max(40, samples.length - 1);
  const across = (time) => (TOP * time) / duration;
  const up = (time) => TOP - (TOP * outputs[time]) / relays.length;
  const times = stackTimes();
  document.getElementById("history-right").textContent = duration;
  history.replaceChildren();
  add(history, "polyline", { points: samples.map((u, t) => `${across(t)},${TOP - u}`).join(" ") });
  for (const t of times) add(history, "circle", { cx: across(t), cy: TOP - samples[t], r: 0.45 });
  loops.replaceChildren();
  add(loops, "polyline", { points: samples.map((u, t) => `${u},${up(t)}`).join(" ") });
  add(loops, "circle", { cx: samples.at(-1), cy: up(samples.length - 1), r: 0.45 });
  for (const relay of relays) relay.square.classList.toggle("on", relay.on);
  document.getElementById("stack").textContent = times.map((t) => samples[t]).join(", ");
  document.getElementById("count").textContent = outputs.at(-1);
}

function restart(turns) {
  const plane = document.getElementById("plane");
  plane.replaceChildren();
  [samples, outputs, relays] = [[], [], []];
  for (let alpha = 1; alpha <= TOP; alpha++) {
    for (let beta = 0; beta < alpha; beta++) {
      const square = add(plane, "rect", { x: beta, y: TOP - alpha, width: 0.9, height: 0.9 });
      relays.push({ alpha, beta, square, on: false });
    }
  }
  feed(0);
  turns.forEach(moveTo);
  draw();
}

function rememberTurns() {
  const isTurn = (u, t) => t > 0 && samples[t + 1] !== 2 * u - samples[t - 1];
  remember({ turns: [0, ...samples.filter(isTurn)].join("-") });
}

const EXAMPLE = [12, 6, 22, 3, 18, 7, 15, 11];
input.addEventListener("input", () => { moveTo(input.valueAsNumber); draw(); });
input.addEventListener("change", rememberTurns);
for (const [button, turns] of [["reset", [0]], ["example", EXAMPLE]]) {
  document.getElementById(button).addEventListener("click", () => { restart(turns); rememberTurns(); });
}
addEventListener("pageshow", () => {
  const turns = remembered().turns?.split("-").map(Number) ?? EXAMPLE;
  restart(turns.filter((u) => Number.isInteger(u) && u <= TOP));
});
