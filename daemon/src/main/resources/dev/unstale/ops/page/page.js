// Everything from the daemon goes into the page as text, never as markup.
const RULES_SHOWN = 100;
const NOTHING = "–";

const $ = (id) => document.getElementById(id);
const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(`--${name}`);

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" }).format;
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const orNothing = (format) => (value) => (value == null ? NOTHING : format(value));
const share = orNothing((ratio) => `${Math.floor(100 * ratio)}%`);
const inUnits = (units) =>
  orNothing((value) => {
    const [size, unit] = units.findLast(([size]) => value >= size) ?? units[0];
    return `${digits(value / size)} ${unit}`;
  });
const time = inUnits([[1e-3, "ms"], [1, "s"], [60, "min"], [3600, "h"], [86400, "days"]]);
const bytes = inUnits([[1024, "kB"], [1024 ** 2, "MB"], [1024 ** 3, "GB"]]);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Leaves unchanged text alone, so that it can be selected and is not read out again. */
function show(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

/** Returns the function that draws a trend. */
function chart(id, format, scale, lines) {
  const axis = { stroke: colour("muted"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } };
  const size = () => ({ width: $(id).clientWidth, height: 200 });
  const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString("en-GB");
  const plot = new uPlot(
    {
      ...size(),
      cursor: { y: false, drag: { x: false } },
      scales: { y: scale },
      axes: [
        { ...axis, space: 80, size: 30, values: (_, ticks) => ticks.map(clock) },
        {
          ...axis,
          size: 60,
          grid: { ...axis.grid, filter: (plot, ...rest) => plot.axes[1].filter(plot, ...rest) },
          values: (_, ticks) => ticks.map((tick) => (tick == null ? "" : format(tick))),
        },
      ],
      series: [
        {},
        ...lines.map(([label], i) => ({
          label,
          stroke: colour(["first", "second", "third"][i]),
          width: 2,
          spanGaps: true,
          points: { size: 4 },
          value: (plot, value, series, index) => format(index == null ? plot.data[series].at(-1) : value),
        })),
      ],
    },
    [[], ...lines.map(() => [])],
    $(id),
  );
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());
  new ResizeObserver(() => plot.setSize(size())).observe($(id));
  return (trend) => plot.setData(["time", ...lines.map(([, field]) => field)].map((field) => trend.map((second) => second[field])));
}

const charts = [
  chart("lag", time, { distr: 3 }, [["p50", "lagP50Seconds"], ["p99", "lagP99Seconds"]]),
  chart("throughput", orNothing(compact), { range: (_, min, max) => [0, Math.max(1, max * 1.1)] }, [
    ["changes", "changesPerSecond"],
    ["keys sent", "keysSentPerSecond"],
    ["removed", "keysRemovedPerSecond"],
  ]),
];

function showState(tone, headline, reason) {
  $("state").className = `card ${tone}`;
  show("headline", headline);
  show("reason", reason);
  document.title = `${headline} · Unstale`;
}

function showStatus(status) {
  const { about, lastMinute } = status;
  if (status.role === "standby") {
    showState("", "Standing by", "Another daemon of this name is active, and knows whether the cache is fresh.");
  } else if (!status.ready) {
    showState(status.role === "active" ? "warn" : "bad", "The cache may be stale", status.reason);
  } else if (status.warnings.length > 0) {
    showState("warn", "Streaming, but needs attention", "");
  } else {
    showState("good", "The cache is fresh", "Changes are streaming, the cache acknowledges them, and no sweep is owed.");
  }
  $("warnings").replaceChildren(...status.warnings.map((warning) => element("li", warning)));
  $("sweep").hidden = status.sweepsOwed === 0;
  $("sweep-progress").value = status.sweepProgress;
  show("sweep-label", `Sweeping for ${status.sweepsOwed} of ${status.rules.length} rules: ${share(status.sweepProgress)}`);
  show("about", `${about.name} · ${status.role} · up ${time(Math.max(1, status.uptimeSeconds))} · ${about.version}`);
  show("route", `${about.database} → ${about.cache}`);
  show("freshness", time(status.freshnessSeconds));
  show("p50", time(lastMinute.lagP50Seconds));
  show("p99", time(lastMinute.lagP99Seconds));
  show("changes", compact(lastMinute.changesPerSecond));
  show("hits", share(lastMinute.cacheHitRatio));
  show("retained", bytes(status.retainedLogBytes));
}

const isTroubled = (rule) => rule.state !== "exact" || (rule.auditFreshRatio ?? 1) < 1;

function ruleRow(rule) {
  const row = element("tr", "");
  row.title = rule.place;
  row.append(
    element("td", rule.name, isTroubled(rule) ? "warn" : ""),
    element("td", rule.table, "wide"),
    element("td", rule.state, { exact: "good", degraded: "bad" }[rule.state] ?? "warn"),
    element("td", whole(rule.keysSent), "number"),
    element("td", whole(rule.keysRemoved), "number"),
    element("td", whole(rule.sweeps), "number wide"),
    element("td", share(rule.auditFreshRatio), `number wide ${(rule.auditFreshRatio ?? 1) < 1 ? "bad" : ""}`),
  );
  return row;
}

let rules = [];

function showRules() {
  const wanted = $("filter").value.toLowerCase();
  const found = rules
    .filter((rule) => `${rule.name} ${rule.table}`.toLowerCase().includes(wanted))
    .sort((one, other) => isTroubled(other) - isTroubled(one));
  $("filter").hidden = rules.length <= 10 && wanted === "";
  $("rules").replaceChildren(...found.slice(0, RULES_SHOWN).map(ruleRow));
  show("more", found.length > RULES_SHOWN ? `and ${whole(found.length - RULES_SHOWN)} more` : "");
}

async function get(path) {
  const reply = await fetch(path, { signal: AbortSignal.timeout(4000) });
  return reply.json();
}

async function refresh() {
  const answers = await Promise.all([get("status"), get("trend")]).catch(() => null);
  setTimeout(refresh, 2000);
  document.body.classList.toggle("silent", !answers);
  if (!answers) {
    showState("bad", "The daemon does not answer", "The figures below are the last that it gave.");
    return;
  }
  const [status, trend] = answers;
  showStatus(status);
  rules = status.rules;
  showRules();
  charts.forEach((draw) => draw(trend));
}

$("filter").addEventListener("input", showRules);
refresh();
