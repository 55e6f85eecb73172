const names = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const each of table.tHead.rows[0].cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.dataset.value ?? cell.textContent, number: "value" in cell.dataset };
  });
  // Empty cells go last whichever way the column is sorted.
  keyed.sort((a, b) => !a.text - !b.text
    || direction * (a.number ? a.text - b.text : names.compare(a.text, b.text)));
  table.tBodies[0].append(...keyed.map((each) => each.row));
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
