"use strict";

// The data only ever becomes text nodes and attribute values, never markup.
const data = JSON.parse(document.getElementById("data").textContent);

const COLUMNS = 16;
const HEX_ROW = 16;
const OPEN_FAILURES = 2;
const MARKS = {
  round_tripped: "round-tripped",
  traced: "traced",
  modelled: "modelled",
  seen_in_real: "seen in real data",
};

const byId = (id) => document.getElementById(id);
const hex = (number, digits) => number.toString(16).padStart(digits, "0");
const count = (number) => number.toLocaleString("en");
const searchable = (...words) => words.join(" ").toLowerCase();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child));
  return made;
}

function titled(title, ...children) {
  return element("div", {}, element("h4", {}, title), ...children);
}

function quiet(text) {
  return element("p", { className: "quiet" }, text);
}

function linesAround({ lines, marked }) {
  const shown = (line, index) => (index === marked ? element("mark", {}, line) : line);
  return element("pre", {}, ...lines.flatMap((line, index) => [shown(line, index), "\n"]));
}

// Draws a page of a list at a time, so that any number of cases costs the same.
// Returns the function that filters it.
function pagedList(section, items, pageSize, draw) {
  const [list, more, status] = [".items", ".more", "small"].map((s) => section.querySelector(s));
  let matching = [];
  const showMore = () => {
    const shown = list.childElementCount;
    const page = matching.slice(shown, shown + pageSize);
    list.append(...page.map((item, index) => draw(item, shown + index)));
    more.hidden = list.childElementCount === matching.length;
    status.textContent = `${count(list.childElementCount)} of ${count(matching.length)}`;
  };
  more.addEventListener("click", showMore);
  section.hidden = items.length === 0;
  return (matches) => {
    matching = items.filter((item) => matches(item.search));
    list.replaceChildren();
    showMore();
  };
}

// Failures and cases

function hexDump(digits, start, offset) {
  const bytes = digits.match(/../g) ?? [];
  // Where the fault is that the bytes end, there must still be something to mark.
  if (offset === start + bytes.length) bytes.push("--");
  const parts = bytes.flatMap((byte, index) => [
    index % HEX_ROW === 0 ? `${index ? "\n" : ""}${hex(start + index, 8)}  ` : " ",
    start + index === offset ? element("mark", {}, byte) : byte,
  ]);
  return element("pre", { className: "hex" }, ...parts);
}

function listingBesideHex({ listing, start, offset, bytes, actual }) {
  const lines = listing ? linesAround(listing) : quiet("There is none: the file did not decode.");
  const dumps = [titled("Bytes of the file", hexDump(bytes, start, offset))];
  if (actual !== null) dumps.push(titled("Bytes that came back", hexDump(actual, start, offset)));
  return element("div", { className: "beside" }, titled("Listing", lines), element("div", {}, ...dumps));
}

function drawFailure({ name, message, details = [], excerpt }, index) {
  const colours = { "+": "good", "-": "bad" };
  const line = (text) => element("span", { className: colours[text[0]] ?? "" }, `${text}\n`);
  return element(
    "details",
    { open: index < OPEN_FAILURES },
    element("summary", {}, element("code", {}, name), ` ${message}`),
    excerpt && listingBesideHex(excerpt),
    details.length > 0 && element("pre", {}, ...details.map(line)),
  );
}

function drawCase({ path, format, source, status, bytes, opaque }) {
  const cell = (text, className = "") => element("td", { className }, text);
  const result = cell(status, status === "passed" ? "good" : "bad");
  return element("tr", {}, cell(path), cell(format), cell(source), result, cell(count(bytes)), cell(count(opaque)));
}

// The grids of opcodes

function marksOf(row) {
  const marks = row.marks.map((mark) => MARKS[mark]).concat(row.stopped ? ["stops a trace cleanly"] : []);
  return (marks.join(", ") || "not covered") + (row.evidence ? `; rests on ${row.evidence}` : "");
}

function showRow(table, row) {
  const { example } = row;
  const shown = (lines) => (lines ? linesAround(lines) : quiet("No example was found."));
  // The wide columns of a trace do not fit into the panel.
  const narrow = (line) => line.replace(/ {3,}/g, "  ");
  const trace = example?.trace && { ...example.trace, lines: example.trace.lines.map(narrow) };
  const ways = row.ways.map(([way, went]) => (went ? way : `${way} (not traced)`));
  const parts = [
    element("h3", {}, `${row.name} `, element("small", {}, `${table.name}, code 0x${hex(row.code, 2)}`)),
    element("p", {}, row.summary),
    quiet(`In this run: ${marksOf(row)}. ${row.behaviour}`),
    ways.length > 0 && quiet(`Ways to branch: ${ways.join(", ")}.`),
    titled("Layout", element("pre", {}, row.layout || "none")),
    titled("Example listing", shown(example?.listing)),
    (trace || !row.behaviour) && titled("Its trace", shown(trace)),
    example && quiet(`From ${example.case}`),
  ];
  byId("row").replaceChildren(...parts.filter((part) => part));
}

// A grid is one stop for Tab.
function makeTabStop(cells, chosen) {
  for (const cell of cells) cell.tabIndex = cell === chosen ? 0 : -1;
}

// The cell that a key leads to. It passes over those that the filter has turned off.
function cellAfter(key, cells, from) {
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
  const jumps = { Home: [-1, 1], End: [cells.length, -1] };
  const [start, step] = jumps[key] ?? [from, moves[key]];
  let index = start + step;
  while (cells[index]?.disabled) index += step;
  return cells[index];
}

// Returns the function that filters the grid.
function drawTable(table) {
  const cells = table.rows.map((row) => {
    const className = ["cell", ...row.marks, row.stopped ? "stopped" : ""].join(" ");
    const title = `${row.name}: ${marksOf(row)}`;
    const id = `${table.name}/${row.name}`;
    const cell = element("button", { type: "button", id, className, title, ariaLabel: title }, hex(row.code, 2));
    cell.addEventListener("click", () => {
      document.querySelector("[aria-current]")?.removeAttribute("aria-current");
      cell.setAttribute("aria-current", "true");
      makeTabStop(cells, cell);
      showRow(table, row);
    });
    return cell;
  });
  const grid = element("div", { className: "grid", role: "toolbar", ariaLabel: table.name }, ...cells);
  grid.addEventListener("keydown", (event) => {
    const next = cellAfter(event.key, cells, cells.indexOf(event.target));
    if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
    next.click();
  });

  const marked = Object.entries(MARKS)
    .map(([mark, words]) => [table.rows.filter((row) => row.marks.includes(mark)).length, words])
    .filter(([rows]) => rows > 0);
  const counts = [`${table.rows.length} rows`, ...marked.map((pair) => pair.join(" "))].join(", ");
  const section = element("section", {}, element("h3", {}, `${table.name} `, element("small", {}, counts)), grid);
  byId("tables").append(section);

  const texts = table.rows.map((row) => searchable(table.name, row.name, `0x${hex(row.code, 2)}`, marksOf(row)));
  return (matches) => {
    cells.forEach((cell, index) => (cell.disabled = !matches(texts[index])));
    const first = cells.find((cell) => !cell.disabled);
    makeTabStop(cells, first);
    section.hidden = !first;
  };
}

// The page

function drawVerdict({ passed, totals, shard }) {
  const word = element("b", { className: passed ? "good" : "bad" }, passed ? "ok" : "FAILED");
  const counts = ["passed", "failed", "skipped"].map((key) => `${count(totals[key])} ${key}`);
  if (shard) counts.push(`shard ${shard.index}/${shard.count}`);
  byId("verdict").append(word, `: ${counts.join(", ")}`);
}

function readCases() {
  const cases = data.cases.map(([path, format, source, status, bytes, opaque, failure]) => {
    const search = searchable(path, format, source, status, failure?.message ?? "");
    return { path, format, source, bytes, opaque, failure, status, search };
  });
  // Generated cases come in thousands, so they go last.
  return cases.sort((a, b) => (a.source === "generated") - (b.source === "generated"));
}

function listen(applyFilter) {
  byId("filter").addEventListener("input", applyFilter);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("filter")) return;
    event.preventDefault();
    byId("filter").select();
    byId("filter").focus();
  });
  byId("theme").addEventListener("click", () => {
    const { style } = document.documentElement;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
  });
}

function main() {
  const cases = readCases();
  const failures = cases
    .filter(({ failure }) => failure)
    .map(({ path, failure, search }) => ({ name: path, search, ...failure }))
    .concat(data.problems.map((problem) => ({ search: searchable(problem.name, problem.message), ...problem })));
  // The tables that the run has touched come first.
  const isUntouched = (table) => table.rows.every((row) => row.marks.length === 0);
  const tables = data.tables.sort((a, b) => isUntouched(a) - isUntouched(b));
  const filters = [
    pagedList(byId("failures"), failures, 20, drawFailure),
    pagedList(byId("cases"), cases, 100, drawCase),
    ...tables.map(drawTable),
  ];
  const applyFilter = () => {
    const words = byId("filter").value.toLowerCase().split(/\s+/);
    for (const filter of filters) filter((text) => words.every((word) => text.includes(word)));
  };
  drawVerdict(data);
  applyFilter();
  listen(applyFilter);
  // A link can name a row, as in report.html#zanzarah-commands/say.
  const cells = [...document.querySelectorAll("#tables .cell")];
  (cells.find(({ id }) => `#${id}` === location.hash) ?? cells[0])?.click();
}

main();
