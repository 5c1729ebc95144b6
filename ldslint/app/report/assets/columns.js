// What the overview counts and shows of each kernel.

const VERDICTS = { found: "found", undecided: "undecided", proved: "proved free" };

const hasFault = (row) => row.findings.some(([, , concern]) => concern === "fault");
const hasRule = (row, rule) => row.findings.some(([code]) => code === rule);

// A kernel has a row for each target, and counts once.
function kernelCount(isCounted) {
  return new Set(data.rows.filter((row) => row.names.kernel && isCounted(row)).map((row) => row.kernel)).size;
}

// The summary counts only the kernels that share memory, so the first total says both.
const sharing = kernelCount((row) => row.verdict);
const TOTALS = {
  "": [kernelCount((row) => !row.verdict) ? `kernels, ${sharing} sharing memory` : "kernels", () => true],
  faults: ["with a fault", hasFault],
  found: ["with a race or a divergent barrier", (row) => row.verdict === "found"],
  undecided: ["undecided", (row) => row.verdict === "undecided"],
  proved: ["proved free of races", (row) => row.verdict === "proved"],
  conflicts: ["with a bank conflict", (row) => hasRule(row, "bank-conflict")],
};

const hasTargets = new Set(data.rows.map(({ names }) => names.target).filter(Boolean)).size > 1;
const grouped = new Intl.NumberFormat("en").format;
const collator = new Intl.Collator("en", { numeric: true });

function percent(share, isExact = true) {
  return share > 0 && share < 0.005 ? "<1%" : `${isExact ? "" : "~"}${Math.round(100 * share)}%`;
}

function nameCell(row) {
  const place = [row.names.file, ...rowQualifiers(row, hasTargets)].join(", ");
  return [rowLink(row), html("small", {}, place)];
}

function verdictCell({ verdict, names }) {
  if (!verdict) return names.kernel && html("span", { class: "faint" }, "shares no memory");
  return html("span", { class: `verdict ${verdict}` }, VERDICTS[verdict]);
}

function findingCell({ findings, verdict }) {
  if (!findings.length) return verdict === "found" && html("span", { class: "faint" }, "silenced");
  const [code, severity, concern] = findings[0];
  const more = findings.length > 1 ? `, and ${findings.length - 1} more` : "";
  return [html(concern === "fault" ? "strong" : "span", {}, code), html("small", {}, severity, more)];
}

// `key` is what a column sorts by, least first; a row that lacks it goes last either way.
const COLUMNS = {
  kernel: { title: "Kernel", cell: nameCell, key: rowName },
  verdict: {
    title: "Races",
    cell: verdictCell,
    key: ({ verdict }) => (verdict ? Object.keys(VERDICTS).indexOf(verdict) : null),
  },
  gravity: { title: "Gravest finding", cell: findingCell, key: (row) => row.number },
  wasted: {
    title: "Wasted cycles",
    cell: (row) => `${row.isCounted ? "" : "~"}${grouped(row.wasted)}`,
    key: (row) => (row.cycles ? -row.wasted : null),
    isFigure: true,
  },
  share: {
    title: "Share wasted",
    cell: ({ wasted, share, isCounted }) => [
      percent(share, isCounted),
      html("span", { class: "bar" }, wasted > 0 && barPart("wasted", share)),
    ],
    key: ({ share, cycles }) => (cycles ? -share : null),
    isFigure: true,
  },
  bytes: {
    title: `${capitalized(data.space)} bytes`,
    cell: ({ bytes, isUnsized }) => (isUnsized ? `${bytes ? `${grouped(bytes)} + ` : ""}?` : grouped(bytes)),
    key: ({ bytes, verdict }) => (verdict && bytes !== null ? -bytes : null),
    isFigure: true,
  },
  occupancy: {
    title: "Occupancy",
    cell: ({ waves, mostWaves, isUnsized }) => `${isUnsized ? "\u2264 " : ""}${percent(waves / mostWaves)}`,
    key: ({ waves, mostWaves, verdict }) => (verdict && mostWaves ? waves / mostWaves : null),
    isFigure: true,
  },
};
