// Lets an approver work through the inbox without leaving it. It builds on console.js.
"use strict";

const several = document.getElementById("several");

// send makes a decision in the background, so that the page keeps its place and what is typed in it.
async function send(event) {
  if (event.defaultPrevented) return;
  event.preventDefault();
  const form = event.target;
  const card = form.closest(".card");
  card.classList.add("kept");
  const problem = await problemOf(form);
  await refresh();
  const now = document.getElementById(card.id);
  now.classList.remove("sending");
  tell(now, problem);
}

// problemOf posts a form, and returns what went wrong, if anything did.
async function problemOf(form) {
  const inDoubt = "No answer came, so it is not known whether that was done. The card will show it.";
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.action, { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(30000) });
    if (response.type === "opaqueredirect") return "";
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.getElementById("problem")?.textContent ?? inDoubt;
  } catch {
    return inDoubt;
  }
}

// step moves to the next card or the one before. From none, it takes the first on the screen.
function step(from, direction) {
  const cards = [...live.querySelectorAll(".card")];
  const next = from ? cards[cards.indexOf(from) + direction] : cards.find((card) => card.getBoundingClientRect().top >= 0);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

// approve presses a card's button, but only where its reader can see it.
function approve(card) {
  const button = card.querySelector("footer [action$='/approve'] button");
  if (!button) return;
  const box = button.getBoundingClientRect();
  if (box.top >= 0 && box.bottom <= innerHeight) button.click();
  else button.scrollIntoView({ block: "center" });
}

const keys = new Map([
  ["j", (card) => step(card, 1)],
  ["k", (card) => step(card, -1)],
  ["x", (card) => card?.querySelector("[form=several]")?.click()],
  ["r", () => live.querySelector("[form=several]:checked") && several.requestSubmit()],
  ["o", (card) => card?.querySelector("h2 a").click()],
  ["a", (card) => card && approve(card)],
  ["d", (card) => card?.querySelector("[action$='/deny'] [name=reason]")?.focus()],
]);

function pressKey(event) {
  const card = event.target.closest(".card");
  const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
  if (event.key === "Escape" && isTyping) card?.focus();
  const isHeldDown = event.repeat && event.key !== "j" && event.key !== "k";
  if (isTyping || isHeldDown || event.ctrlKey || event.metaKey || event.altKey || !keys.has(event.key)) return;
  event.preventDefault();
  keys.get(event.key)(card);
}

function tickAll() {
  const boxes = [...live.querySelectorAll("[form=several]")];
  const isTicked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = isTicked;
}

// What the page was asked to show stays, as does all that is decided on it.
for (const id of new URLSearchParams(location.search).getAll("show")) document.getElementById(`card-${id}`)?.classList.add("kept");
live.addEventListener("submit", send);
document.addEventListener("keydown", pressKey);
document.getElementById("tick-all").addEventListener("click", tickAll);
document.getElementById("tick-all").hidden = false;
document.getElementById("keys").hidden = false;
