// Sorts a table by the column whose title is clicked, and hides the rows that lack a searched word.
for (const section of document.querySelectorAll("section:has(table)")) {
  const body = section.querySelector("tbody");
  const rows = [...body.rows];
  const titles = [...section.querySelectorAll("th")];

  titles.forEach((title, column) => title.addEventListener("click", () => {
    const numeric = title.classList.contains("number");
    const before = title.getAttribute("aria-sort");
    const sign = (before ? before === "ascending" : numeric) ? -1 : 1;
    const text = row => row.cells[column].textContent;
    const number = row => {
      const value = parseFloat(text(row).replace("∞", "Infinity").replace("<", ""));
      return Number.isNaN(value) ? sign * Infinity : value;  // blanks go last either way
    };
    const order = numeric
      ? (a, b) => (number(a) > number(b)) - (number(a) < number(b))
      : (a, b) => text(a).localeCompare(text(b), undefined, { numeric: true });
    titles.forEach(other => other.removeAttribute("aria-sort"));
    title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.replaceChildren(...[...rows].sort((a, b) => sign * order(a, b)));
  }));

  section.querySelector("input")?.addEventListener("input", event => {
    const words = event.target.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every(word => text.includes(word));
    }
    section.querySelector("output").textContent = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
  });
}
