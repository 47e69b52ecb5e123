"use strict";

// A page keeps its state in its address, so that it outlives a reload and Back, and can be shared.
function remembered() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

function remember(state) {
  const address = new URL(location);
  address.search = new URLSearchParams(Object.entries(state).filter(([, value]) => value !== ""));
  history.replaceState(null, "", address);
}

// As `folded` in ledger/search.py.
function wordsOf(query) {
  const letters = query.normalize("NFKD").toLowerCase().replaceAll("ı", "i").replace(/\p{M}/gu, "");
  return letters.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function filterClaims({ q = "", status = "", outcome = "" }) {
  const words = wordsOf(q);
  for (const paper of document.querySelectorAll(".claims tbody")) {
    const rows = [...paper.querySelectorAll("tr[data-words]")];
    for (const row of rows) {
      const chosen = ["", row.dataset.status].includes(status) && ["", row.dataset.outcome].includes(outcome);
      row.hidden = !chosen || !words.every((word) => row.dataset.words.includes(word));
    }
    paper.hidden = rows.every((row) => row.hidden);
  }
  for (const button of document.querySelectorAll(".filters button")) {
    button.setAttribute("aria-pressed", button.value === { status, outcome }[button.name]);
  }
  document.getElementById("nothing").hidden = !!document.querySelector(".claims tbody:not([hidden])");
}

function setUpSearch(search) {
  const change = (changes) => {
    remember({ ...remembered(), ...changes });
    filterClaims(remembered());
  };
  search.addEventListener("input", () => change({ q: search.value }));
  for (const button of document.querySelectorAll(".filters button")) {
    button.addEventListener("click", () => {
      const value = remembered()[button.name] === button.value ? "" : button.value;
      // Only a measured claim has an outcome, so the two filters together would mostly be empty.
      change({ status: "", outcome: "", [button.name]: value });
    });
  }
  addEventListener("pageshow", () => {
    search.value = remembered().q ?? "";
    filterClaims(remembered());
  });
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

function lightArrows(row) {
  for (const path of row.closest(".graph").querySelectorAll("svg > path")) {
    path.classList.toggle("lit", [path.dataset.from, path.dataset.to].includes(row.dataset.name));
  }
}

function openTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  target?.closest("details")?.setAttribute("open", "");
}

const search = document.getElementById("search");
if (search) setUpSearch(search);
for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", () => copy(button));
}
for (const row of document.querySelectorAll(".graph li")) {
  for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => lightArrows(row));
}
addEventListener("hashchange", openTarget);
openTarget();
