// Keeps a page up to date by fetching it again, which works whichever replica answers.
// Every page works without this script.
"use strict";

const pollEvery = 2000;
// After anything has moved, a click is more likely meant for what was there before.
const settleFor = 600;

const live = document.getElementById("live");
const pulse = document.getElementById("pulse");
const phrases = new Intl.RelativeTimeFormat("en");
let settling;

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

function settle() {
  live.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => live.classList.remove("settling"), settleFor);
}

// inUse reports whether someone is pointing at a part, typing in it, has left words in it, or is editing it.
function inUse(part) {
  const pointed = live.querySelector(`${live.dataset.hold}:hover`);
  if (part.contains(pointed) && !matchMedia("(hover: none)").matches) return true;
  if (part.classList.contains("stale")) return false;
  return part.querySelector("form:focus-within, .edit[open]") !== null ||
    [...part.querySelectorAll("input[name=reason]")].some((input) => input.value !== "");
}

// retire keeps a card in its place, and takes away decisions that no longer apply.
function retire(part) {
  part.classList.add("stale");
  for (const button of part.querySelectorAll("button")) button.disabled = true;
}

function merge(fresh) {
  const parts = [...live.children];
  // Changing a part would move all below it, so those above one in use wait too.
  const held = parts.findLastIndex(inUse);
  const wanted = new Map([...fresh.children].map((part) => [part.id, part]));
  parts.forEach((part, i) => {
    const next = wanted.get(part.id);
    wanted.delete(part.id);
    if (next && next.dataset.version === part.dataset.version && !part.classList.contains("stale")) return;
    if (i <= held) {
      if (next?.dataset.state !== part.dataset.state) retire(part);
      return;
    }
    // Progress alone moves no button, and must not keep Cancel from working.
    if (!next || next.dataset.state !== part.dataset.state || next.dataset.state === "pending") settle();
    if (next) part.replaceWith(next);
    else part.remove();
  });
  if (live.children.length > 0) wanted.delete("empty");
  live.append(...wanted.values());
}

function report(text, tone) {
  setText(pulse, text);
  pulse.className = `badge dot ${tone}`;
  pulse.hidden = false;
}

async function poll() {
  try {
    if (!document.hidden) {
      const response = await fetch(live.dataset.source, { signal: AbortSignal.timeout(10000) });
      if (response.status === 401) return report("Signed out: reload to sign in", "bad");
      if (!response.ok) throw new Error(response.statusText);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      merge(fresh.getElementById("live"));
      for (const element of document.querySelectorAll("[data-copy]")) {
        setText(element, (fresh.getElementById(element.id) ?? element).textContent);
      }
      tellTimes();
      report("Live", "good");
    }
  } catch {
    report("Reconnecting", "warn");
  }
  setTimeout(poll, pollEvery);
}

tellTimes();
if (live) {
  live.addEventListener("submit", (event) => {
    if (live.classList.contains("settling")) event.preventDefault();
  });
  settle();
  report("Live", "good");
  setTimeout(poll, pollEvery);
}
