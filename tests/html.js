// Uses the page as a person would, and leaves what it saw in <output> for tests/html.rs.
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const background = () => getComputedStyle(document.body).backgroundColor;

function type(text) {
  document.activeElement.value = text;
  document.activeElement.dispatchEvent(new Event("input"));
}

const seen = { verdict: texts("#verdict")[0], cells: all("#tables .cell").length };
seen.drawnCases = all("#cases .items tr").length;
all("#cases .more")[0].click();
seen.drawnAfterMore = all("#cases .items tr").length;
seen.failures = texts("#failures summary code");
seen.markedLines = texts("#failures .beside pre:not(.hex) mark");
seen.markedBytes = texts("#failures .hex mark");
seen.injected = all("main img, main script, main b").length;

const cell = document.getElementById("zanzarah-commands/delay");
cell.click();
seen.row = { classes: cell.className, blocks: texts("#row pre"), marked: texts("#row mark") };
cell.focus();
press("ArrowRight");
seen.movesRight = document.activeElement === cell.nextElementSibling && cell.nextElementSibling.tabIndex === 0;
seen.followsFocus = texts("#row h3")[0].startsWith(document.activeElement.title.split(":")[0]);

press("/");
type("DELAY zanzarah");
seen.filteredCells = all("#tables .cell:enabled").map(({ title }) => title.split(":")[0]);
type("case-9999");
seen.filteredCases = texts("#cases .items td:first-child");

seen.backgrounds = [background()];
all("#theme")[0].click();
seen.backgrounds.push(background());
seen.requests = performance.getEntriesByType("resource").length;

const output = document.createElement("output");
output.textContent = [...new TextEncoder().encode(JSON.stringify(seen))].join();
document.body.replaceChildren(output);
