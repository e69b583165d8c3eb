// Keeps a page up to date by fetching it again, which works whichever replica answers.
// Every page works without this script.
//
// The children of #live are its parts. Each has an id, and a version that changes with it.
// A form of the class "guarded" is not kept up to date, but takes clicks as carefully as a part.
"use strict";

const pollEvery = 2000;
// Just after a part has moved or changed, a click is more likely meant for what was there before.
const settleFor = 800;

const guarded = "#live > *, .guarded";

const live = document.getElementById("live");
const pulse = document.getElementById("pulse");
const phrases = new Intl.RelativeTimeFormat("en");
// copied has what the server last sent for each element with data-copy.
const copied = new Map([...document.querySelectorAll("[data-copy]")].map((element) => [element, element.innerHTML]));
const settleTimers = new WeakMap();
let refreshesBegun = 0;
let latestShown = 0;

function tellTimes() {
  for (const time of document.querySelectorAll("time[data-relative]")) {
    time.title ||= time.textContent;
    const seconds = (Date.parse(time.dateTime) - Date.now()) / 1000;
    const unit = [["day", 172800, 86400], ["hour", 3600, 3600], ["minute", 60, 60]].find(([, from]) => Math.abs(seconds) >= from);
    const near = seconds > 5 ? "within a minute" : "just now";
    setText(time, unit ? phrases.format(Math.round(seconds / unit[2]), unit[0]) : near);
  }
}

// setText leaves equal text alone, so that a screen reader does not say it again.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// settle has a part take no decision for a moment.
function settle(part) {
  part.classList.add("settling");
  clearTimeout(settleTimers.get(part));
  settleTimers.set(part, setTimeout(() => part.classList.remove("settling"), settleFor));
}

// tell shows a remark on a part, over its content, so that nothing moves. Without a text it takes it away.
function tell(part, text) {
  part.querySelector(".told")?.remove();
  if (!text) return;
  const remark = document.createElement("p");
  remark.className = "told notice warn";
  remark.setAttribute("role", "alert");
  remark.textContent = text;
  part.append(remark);
}

// inUse reports whether someone is pointing at a part, is in it with the keyboard, or has left words in it.
function inUse(part) {
  const isPointedAt = part.matches(":hover") && !matchMedia("(hover: none)").matches;
  const hasWords = [...part.querySelectorAll("input[name=reason]")].some((input) => input.value !== "");
  return isPointedAt || part.matches(":focus-within") || hasWords;
}

// controlsOf names a part's controls in a way that holds for its next version too. It leaves
// out what must be ticked, since that answers a question about this version.
function controlsOf(part) {
  const controls = new Map();
  for (const control of part.querySelectorAll("input:not([type=hidden]), select, textarea, details")) {
    if (control.matches("[type=checkbox]:required, [name=effect]")) continue;
    const choice = control.type === "radio" ? control.value : "";
    controls.set([control.form?.getAttribute("action"), control.name, control.className, choice].join(" "), control);
  }
  return controls;
}

// replace puts a part's next version in its place, with what was typed, ticked and opened in it.
function replace(part, next, isHeld) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const successors = controlsOf(next);
  let nextFocus = next;
  for (const [name, control] of controlsOf(part)) {
    const successor = successors.get(name);
    if (!successor) continue;
    if (control.tagName === "DETAILS") successor.open = control.open;
    else if (control.type === "checkbox" || control.type === "radio") successor.checked = control.checked;
    else successor.value = control.value;
    if (control === focused) nextFocus = successor;
  }
  if (isHeld) next.style.minHeight = `${part.getBoundingClientRect().height}px`;
  next.classList.toggle("kept", part.classList.contains("kept"));
  // Progress alone moves no button, and must not keep Cancel from working.
  if (next.dataset.state !== "running" || part.dataset.state !== "running") settle(next);
  part.replaceWith(next);
  if (!focused) return;
  nextFocus.focus({ preventScroll: true });
  if (nextFocus.type === "text") nextFocus.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

// retire takes away the decisions of a part that cannot be replaced now.
function retire(part) {
  part.classList.add("stale");
  for (const button of part.querySelectorAll("button")) button.disabled = true;
}

// update brings a part up to date. One that has data-over waits for no one, and leaves unless it is held.
function update(part, next, isHeld) {
  if (!isHeld && (!next || "over" in next.dataset)) {
    part.remove();
  } else if (!next) {
    if (!("over" in part.dataset)) retire(part);
  } else if (part.querySelector(".edit[open]")) {
    if (next.dataset.state !== part.dataset.state) retire(part);
  } else if (next.dataset.version !== part.dataset.version) {
    replace(part, next, isHeld);
  }
}

function mergeParts(fresh) {
  const parts = [...live.children];
  // A part that left or shrank would move all below it, so those above one in use are held too.
  const lastHeld = parts.findLastIndex(inUse);
  const arriving = new Map([...fresh.children].map((part) => [part.id, part]));
  parts.forEach((part, i) => {
    const next = arriving.get(part.id);
    arriving.delete(part.id);
    const isHeld = i <= lastHeld && part.id !== "empty" || part.classList.contains("kept");
    update(part, next, isHeld);
  });
  for (const part of arriving.values()) {
    if ("over" in part.dataset || part.id === "empty" && live.children.length > 0) continue;
    live.append(part);
    settle(part);
  }
}

function copyAround(fresh) {
  for (const [element, was] of copied) {
    const now = fresh.getElementById(element.id);
    if (!now || now.innerHTML === was || element.matches(":focus-within")) continue;
    copied.set(element, now.innerHTML);
    const chosen = element.value;
    element.replaceChildren(...now.childNodes);
    if (chosen !== undefined) element.value = chosen;
  }
}

// keepingPlace makes a change, and then scrolls so that what the reader is at stays where it
// was. A part that has moved on the screen all the same is settled.
function keepingPlace(change) {
  const topOf = (part) => part.getBoundingClientRect().top;
  const tops = new Map([...live.children].map((part) => [part.id, topOf(part)]));
  const inSight = [...live.children].filter((part) => part.getBoundingClientRect().bottom > 0 && topOf(part) < innerHeight);
  const anchors = [...inSight.filter(inUse), ...(scrollY > 0 ? inSight : [])].map((part) => part.id);
  change();
  const anchor = anchors.map((id) => document.getElementById(id)).find(Boolean);
  if (anchor) scrollBy(0, topOf(anchor) - tops.get(anchor.id));
  for (const part of live.children) {
    if (Math.abs(topOf(part) - tops.get(part.id)) > 2) settle(part);
  }
}

function report(text, tone) {
  setText(pulse, text);
  pulse.className = `badge dot ${tone}`;
  pulse.hidden = false;
}

// refresh fetches the page again. It also asks for each operation on the screen that can still change.
async function refresh() {
  const source = new URL(live.dataset.source, location.href);
  for (const card of live.querySelectorAll("[data-follow]")) source.searchParams.append("show", card.dataset.follow);
  const turn = ++refreshesBegun;
  try {
    const response = await fetch(source, { signal: AbortSignal.timeout(10000) });
    if (response.status === 401) return report("Signed out: reload to sign in", "bad");
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn < latestShown) return; // a later answer came first
    latestShown = turn;
    keepingPlace(() => {
      mergeParts(fresh.getElementById("live"));
      copyAround(fresh);
      tellTimes();
    });
    report("Live", "good");
  } catch {
    report("Reconnecting", "warn");
  }
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, pollEvery);
}

// guardForm stops a form that was sent a moment ago, or whose part has only just changed.
function guardForm(event) {
  const part = event.target.closest(guarded);
  if (!part) return;
  if (part.classList.contains("sending")) {
    event.preventDefault();
  } else if (part.classList.contains("settling")) {
    event.preventDefault();
    tell(part, "This moved or changed just as you clicked, so nothing was done. Look again, and then decide.");
  } else {
    part.classList.add("sending");
    tell(part, "");
  }
}

// denyOnEnter lets Enter send a reason, but not an empty one. Without the script, Enter does nothing there.
function denyOnEnter(event) {
  const field = event.target;
  if (event.key !== "Enter" || event.isComposing || !field.matches("[action$='/deny'] [name=reason]")) return;
  if (field.value.trim() !== "") field.form.requestSubmit();
}

tellTimes();
// A page that has just loaded has changed too: the second half of a double click can land on it.
for (const part of document.querySelectorAll(guarded)) settle(part);
document.addEventListener("submit", guardForm, { capture: true });
// The browser's Back can bring a page back as it was left.
addEventListener("pageshow", () => document.querySelector(".sending")?.classList.remove("sending"));
if (live) {
  live.addEventListener("keydown", denyOnEnter);
  report("Live", "good");
  setTimeout(poll, pollEvery);
}
