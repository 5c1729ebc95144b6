// Each finding with all of its ends, and its fix as a diff.

function findingEnd(end) {
  const { at, label } = end.finding.ends[end.end];
  const { name, lines } = data.files[at.file];
  const place = `${name}:${at.row}`;
  const show = () => reveal(`line-${at.file}-${at.row}`);
  return html(
    "li",
    { class: "end" },
    html("span", { class: `badge ${end.finding.severity}` }, endName(end)),
    at.row <= lines.length ? html("button", { class: "link", click: show }, place) : place,
    " ",
    prose(label),
    html("pre", {}, markedLine(at.file, at.row, [at])),
  );
}

function fixDetails({ message, isSafe, diff }) {
  const tags = { "+": "ins", "-": "del" };
  const line = (text) => html(/^(--- a|\+\+\+ b)\//.test(text) ? "span" : (tags[text[0]] ?? "span"), {}, text);
  const flags = html("code", {}, isSafe ? "--fix" : "--fix --unsafe-fixes");
  return html(
    "details",
    { open: "" },
    html("summary", {}, "Fix: ", prose(message), " (", flags, ")"),
    html("pre", { class: "diff" }, diff.map(line)),
  );
}

function findingsSection(view) {
  const card = (finding, number) =>
    html(
      "article",
      { id: `finding-${number}`, class: finding.severity, tabindex: -1 },
      html("h4", {}, `${finding.severity}[${finding.code}]: `, prose(finding.message)),
      html("ul", {}, finding.ends.map((_, end) => findingEnd({ finding, number, end }))),
      finding.remarks.map((remark) => html("p", {}, prose(remark))),
      finding.fix && fixDetails(finding.fix),
    );
  const cards = view.findings.length ? view.findings.map(card) : html("p", {}, "None.");
  return section("findings", "Findings", cards);
}
