"use strict";

const passes = JSON.parse(document.getElementById("passes").textContent);
const evidence = document.getElementById("evidence");
const layer = document.getElementById("layer");
const SIGNS = { leaf: "", sum: "+", product: "×" };
const depths = [];
const squares = [];
let chosen = passes.outputs[0];

for (let depth = 0; depth + 1 < passes.stages.length; depth++) {
  const row = document.getElementById("tokens").appendChild(document.createElement("div"));
  for (let token = passes.stages[depth]; token < passes.stages[depth + 1]; token++) {
    const square = row.appendChild(document.createElement("button"));
    square.textContent = SIGNS[passes.kinds[token]];
    square.setAttribute("aria-label", `token ${token}`);
    square.addEventListener("click", () => { chosen = token; change(); });
    depths.push(depth);
    squares.push(square);
  }
}

function describe(values, now) {
  const shown = (token) => values[token].toPrecision(4);
  const indicator = passes.states[chosen - 1];
  if (passes.kinds[chosen] === "leaf") {
    const what = indicator ? `whether ${indicator.join(" = ")} is allowed` : chosen ? "a table entry" : "zero";
    return `Token ${chosen} holds ${what}: ${shown(chosen)}.`;
  }
  const [left, right] = passes.attends.map((head) => head[chosen]);
  const start = `Token ${chosen} attends to tokens ${left} and ${right}`;
  if (depths[chosen] > now) return `${start}. It is final after layer ${depths[chosen]}.`;
  return `${start}: ${shown(left)} ${SIGNS[passes.kinds[chosen]]} ${shown(right)} = ${shown(chosen)}.`;
}

function drawPosteriors(values, now) {
  const table = document.getElementById("posteriors");
  table.replaceChildren();
  passes.states.forEach(([variable, state], index) => {
    if (state !== "yes") return;
    const tokens = passes.outputs.filter((_, other) => passes.states[other][0] === variable);
    const ready = Math.max(...tokens.map((token) => depths[token]));
    const chance = values[passes.outputs[index]] / tokens.reduce((sum, token) => sum + values[token], 0);
    const row = table.insertRow();
    row.insertCell().textContent = `${variable} = ${state}`;
    row.insertCell().textContent = ready <= now ? chance.toFixed(4) : `after layer ${ready}`;
    row.insertCell().appendChild(document.createElement("meter")).value = ready <= now ? chance : 0;
  });
}

function draw() {
  const now = layer.valueAsNumber;
  const values = passes.runs[evidence.selectedIndex].values[now];
  squares.forEach((square, token) => {
    const strength = values[token] ? Math.min(1, Math.max(0.08, 1 + Math.log10(values[token]) / 5)) : 0;
    square.style.background = `rgb(70 140 220 / ${0.75 * strength})`;
    square.classList.toggle("pending", depths[token] > now);
    square.classList.toggle("chosen", token === chosen);
    square.classList.toggle("attended", token !== chosen && passes.attends.some((head) => head[chosen] === token));
  });
  document.getElementById("layer-number").textContent = `${now} of ${layer.max}`;
  document.getElementById("next").disabled = layer.value === layer.max;
  document.getElementById("token").textContent = describe(values, now);
  drawPosteriors(values, now);
}

function change() {
  remember({ evidence: evidence.selectedIndex, layer: layer.value, token: chosen });
  draw();
}

evidence.addEventListener("change", change);
layer.addEventListener("input", change);
document.getElementById("next").addEventListener("click", () => { layer.stepUp(); change(); });
addEventListener("pageshow", () => {
  const state = remembered();
  evidence.selectedIndex = passes.runs[state.evidence] ? state.evidence : 0;
  layer.value = state.layer ?? 0;
  if (squares[state.token]) chosen = Number(state.token);
  draw();
});
