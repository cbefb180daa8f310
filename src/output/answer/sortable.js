// @ts-check
/// <reference lib="dom" />

const form = /** @type {HTMLFormElement} */ (document.querySelector(".filters"));
const body = /** @type {HTMLTableSectionElement} */ (document.querySelector("tbody"));
const fields = [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))];
const headings = [...document.querySelectorAll("th")];
const rows = [...body.rows];

/** @type {{ column: number, direction: number, filters: Record<string, string>, focus?: string }} */
let view = { column: -1, direction: 1, filters: {} };

/** @type {(row: HTMLTableRowElement, column: number) => string} */
const valueOf = (row, column) => row.cells[column]?.dataset.value ?? "";

/** @param {HTMLTableRowElement} row */
function isWanted(row) {
  const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
  return fields.every(({ name, value }) =>
    name === "words"
      ? value.toLowerCase().split(/\s+/).every((word) => text.includes(word))
      : !value || valueOf(row, Number(name.split("-")[1])) === value
  );
}

/** @type {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number} */
function compare(a, b) {
  const [x, y] = [a, b].map((row) => valueOf(row, view.column));
  if (!x || !y) return Number(!x) - Number(!y);
  const isNumber = headings[view.column].classList.contains("number");
  return view.direction * (isNumber ? Number(x) - Number(y) : x.localeCompare(y, undefined, { numeric: true }));
}

function show() {
  rows.forEach((row) => (row.hidden = !isWanted(row)));
  body.append(...[...rows].sort(compare));
  const order = view.direction > 0 ? "ascending" : "descending";
  headings.forEach((heading, column) => heading.setAttribute("aria-sort", column === view.column ? order : "none"));
}

headings.forEach((heading, column) =>
  heading.addEventListener("click", () => {
    const first = heading.classList.contains("number") ? -1 : 1;
    view = { ...view, column, direction: column === view.column ? -view.direction : first };
    show();
  })
);
form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;

// Under --watch the page reloads, and the reader's place must outlast that.
if (document.querySelector("meta[http-equiv=refresh]")) {
  view = JSON.parse(sessionStorage.getItem(location.pathname) ?? "null") ?? view;
  fields.forEach((field) => (field.value = view.filters[field.name] ?? ""));
  fields.find((field) => field.name === view.focus)?.focus({ preventScroll: true });
  show();
  globalThis.addEventListener("pagehide", () => {
    const filters = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
    const focus = fields.find((field) => field === document.activeElement)?.name;
    sessionStorage.setItem(location.pathname, JSON.stringify({ ...view, filters, focus }));
  });
}
