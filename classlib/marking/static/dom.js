// Small helpers. Text goes into the page as text; only `html`, which classlib has cleaned, does not.

const $ = (selector, within = document) => within.querySelector(selector);
const { assignment, identity, share } = JSON.parse($("#settings").textContent);

function el(tag, { html, ...fields } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), fields);
  if (html) made.innerHTML = html;
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

const button = (label, onclick, fields) => el("button", { type: "button", onclick, ...fields }, label);
const quiet = (text) => el("span", { className: "quiet" }, text);

/** Replace the children unless they are the same, so that focus and screen readers are left alone. */
function fill(parent, ...children) {
  const fresh = el("div", {}, ...children);
  if (fresh.innerHTML !== parent.innerHTML) parent.replaceChildren(...fresh.childNodes);
}

/** Insert rendered work. Its links open elsewhere, so that none can take the marker's place. */
function insertWork(parent, html) {
  parent.innerHTML = html;
  for (const link of parent.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
  parent.scrollTop = 0;
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const newId = () => crypto.getRandomValues(new BigUint64Array(2)).reduce((id, n) => id + n.toString(36), "");
const tidy = (number) => Number(number.toFixed(6));
const shown = (points) => (points == null ? "–" : String(Number(points.toFixed(2))).replace("-", "−"));
const signed = (points) => (points > 0 ? "+" : "") + shown(points);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const paragraphs = (text) => text.split(/\n\s*\n/).map((part) => part.trim()).filter(Boolean);
const CLOCK = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const when = (time) => (time ? CLOCK.format(new Date(time)) : "time unknown");

/** The number that was typed, with a point or a comma. Throws if it is none, or is out of range. */
function readNumber(text, least, most) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  const number = /^[-+]?(\d+\.?|\d*\.\d+)$/.test(plain) ? Number(plain) : NaN;
  if (number >= least && number <= most) return number;
  throw new RangeError(`“${text.trim()}” is not a number from ${shown(least)} to ${shown(most)}.`);
}

/** Run a form's `action`, and show what is wrong if it throws a RangeError. */
function attempt(form, action) {
  const fault = $(":scope > .fault", form);
  try {
    fault.textContent = "";
    action();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    fault.textContent = error.message;
  }
}

function onSubmit(form, action) {
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(form, action);
  };
}
