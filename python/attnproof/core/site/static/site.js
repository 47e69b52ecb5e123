"use strict";

function filterClaims(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  for (const paper of document.querySelectorAll(".claims tbody")) {
    const rows = [...paper.querySelectorAll("tr[data-more]")];
    for (const row of rows) {
      const text = `${row.textContent} ${row.dataset.more}`.toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    paper.hidden = rows.every((row) => row.hidden);
  }
  document.getElementById("nothing").hidden = !!document.querySelector(".claims tbody:not([hidden])");
}

async function copy(button) {
  const block = button.nextElementSibling;
  getSelection().selectAllChildren(block);
  try {
    await navigator.clipboard.writeText(block.textContent);
    button.textContent = "Copied";
  } catch {
    // Some browsers give a page on disk no clipboard.
    button.textContent = "Selected: press Ctrl+C";
  }
}

function light(node, lit) {
  for (const path of node.closest("svg").querySelectorAll("path")) {
    path.classList.toggle("lit", lit && [path.dataset.from, path.dataset.to].includes(node.dataset.name));
  }
}

const search = document.getElementById("search");
if (search) {
  search.addEventListener("input", () => filterClaims(search.value));
  addEventListener("pageshow", () => filterClaims(search.value));
}
for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", () => copy(button));
}
for (const node of document.querySelectorAll(".graph a")) {
  node.addEventListener("pointerenter", () => light(node, true));
  node.addEventListener("pointerleave", () => light(node, false));
  node.addEventListener("click", () => document.getElementById(node.dataset.name)?.setAttribute("open", ""));
}
