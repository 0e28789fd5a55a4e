// Step charts over the shared time axis. A pixel shows the whole range of the values in it, so no peak is lost.

const MOST_NODE_LINES = 24;
const TIGHT_MEMORY = 85;
const NODE_COLOURS = ['#1f6feb', '#8250df', '#0a8f7f', '#b4690e', '#bf3989', '#57606a'];
const count = value => value.toLocaleString('en');
const percent = value => Math.round(value) + '%';
const cores = value => (value < 1e7 ? rounded(value / 1000) : rounded(value / 1e6) + 'k') + (value === 1000 ? ' core' : ' cores');
function bytes(value) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(value, 1)) / 10));
  return rounded(value / 1024 ** power) + ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'][power];
}

const gauge = (label, name, colour, area) => ({label, series: run.cluster[name] ?? [], colour, area});
const resource = name => [gauge('on Ready nodes', name + '_allocatable', '#9aa4b0'),
  gauge('pods request', name + '_wanted', '#8250df'), gauge('used', name + '_used', '#1f6feb', true)];

/** For each of a few thousand stretches of the run, the highest share among all nodes. */
function fullestNode() {
  const columns = new Float64Array(4096);
  const column = time => Math.min(columns.length - 1, Math.floor(time / END * columns.length));
  for (const node of nodes) {
    stretches(memoryShare(node), 0, END, (from, to, value) => {
      for (let i = column(from), last = column(to); i <= last; i++) columns[i] = Math.max(columns[i], value);
    });
  }
  return [...columns].flatMap((value, i) => [i * END / columns.length, value]);
}

const extendedResources = Object.keys(run.cluster).flatMap(name => name.match(/^(?!cpu_|memory_).+(?=_allocatable$)/) ?? []);
const eachNode = nodes.length <= MOST_NODE_LINES;
const fullest = fullestNode();
const memoryMatters = fullest.some((value, i) => i % 2 && value >= TIGHT_MEMORY);
const charts = [
  {title: 'CPU', format: cores, lines: resource('cpu'), shown: run.cluster.cpu_used || run.cluster.cpu_wanted},
  {title: 'Memory', format: bytes, lines: resource('memory'), shown: run.cluster.memory_used || run.cluster.memory_wanted},
  ...extendedResources.map(name => ({title: name, format: count, height: 48, shown: true,
    lines: [resource(name)[0], gauge('requested', name + '_requested', '#8250df')]})),
  {title: 'Pods', format: count, lines: [gauge('serving', 'pods_ready', '#3f8fc5'),
    gauge('Pending', 'pods_pending', '#d99400', true), gauge('Failed', 'pods_failed', BAD)], shown: true},
  {title: 'Nodes', format: count, height: 48, lines: [gauge('all', 'nodes', '#9aa4b0'), gauge('Ready', 'nodes_ready', '#2e7d32', true)], shown: true},
  {title: 'Cost', format: value => rounded(value / run.costParts), height: 48,
    lines: [{label: 'an hour', series: run.cost, colour: '#b4690e', area: true}], shown: run.cost.length},
  {title: 'Node memory', note: '% of allocatable', format: percent, height: 104, least: 100, ofNodes: true, shown: memoryMatters,
    lines: eachNode
      ? nodes.map((node, i) =>
        ({label: node.name, series: memoryShare(node), colour: node.colour = memoryMatters ? NODE_COLOURS[i % NODE_COLOURS.length] : INK, node}))
      : [{label: 'the fullest node', series: fullest, colour: '#1f6feb'}]},
].filter(chart => chart.shown);

function paintLine(pen, line, yOf, lineWidth) {
  const path = new Path2D();
  let first = null;
  let last = null;
  stretches(line.series, view.from, view.to, (from, to, value) => {
    // A node that is silent or gone uses nothing that anybody knows of.
    if (line.node && !value) return void (last = null);
    if (last === null) path.moveTo(xOf(from), yOf(from > view.from && !line.node ? 0 : value));
    path.lineTo(xOf(from), yOf(value));
    path.lineTo(last = xOf(to), yOf(value));
    first ??= xOf(from);
  });
  Object.assign(pen, {strokeStyle: line.colour, lineWidth, lineJoin: 'round'}).stroke(path);
  if (line.area && first !== null) {
    path.lineTo(last, yOf(0));
    path.lineTo(first, yOf(0));
    Object.assign(pen, {fillStyle: line.colour + '22'}).fill(path);
  }
}

/** Ends a node's line with a cross where the node became NotReady. */
function paintLosses(pen, line, yOf) {
  stretches(line.node.states, view.from, view.to, (from, to, state) => {
    const wasReady = valueAt(line.node.states, from - 1) && valueAt(line.node.states, from - 1) !== state;
    if (run.nodeStates[state] !== 'NotReady' || !wasReady) return;
    const i = indexAt(line.series, from);
    const y = yOf(line.series[i + 1] || line.series[i - 1] || 0);
    pen.font = 'bold 13px system-ui, sans-serif';
    write(pen, BAD, '✕', xOf(from) - 5, y);
    pen.font = FONT;
    const width = pen.measureText(line.label).width;
    if (xOf(from) + 7 + width < view.width) write(pen, line.colour, line.label, xOf(from) + 7, y);
    else write(pen, line.colour, line.label, xOf(from) - 7 - width, y + 13);
  });
}

function paintChart(chart) {
  const height = chart.height ?? 60;
  const pen = penOf(chart.canvas, view.width, height);
  let top = chart.least ?? 1;
  for (const line of chart.lines) stretches(line.series, view.from, view.to, (from, to, value) => top = Math.max(top, value));
  const yOf = value => height - 3 - value / top * (height - 13);
  const ceiling = chart.least ?? top;
  paintGrid(pen, height);
  for (const value of [0, ceiling]) fill(pen, RULE, LEFT, Math.round(yOf(value)), right() - LEFT, 1);
  write(pen, FAINT, chart.format(ceiling), LEFT - 6 - pen.measureText(chart.format(ceiling)).width, yOf(ceiling));
  pen.font = '600 12px system-ui, sans-serif';
  write(pen, INK, chart.title, 0, 10, 108);
  pen.font = FONT;
  const keys = chart.ofNodes ? [{label: chart.note}, eachNode ? {label: '✕ went NotReady', colour: BAD} : chart.lines[0]] : chart.lines;
  keys.forEach((key, i) => write(pen, key.colour === '#9aa4b0' ? FAINT : key.colour ?? FAINT, key.label, 8, 25 + 12 * i));
  // An earlier line is wider, so that it shows from under a later one with the same values.
  chart.lines.forEach((line, i) => paintLine(pen, line, yOf, chart.ofNodes ? 1.6 : 1.2 + 0.8 * (chart.lines.length - 1 - i)));
  for (const line of chart.lines) if (line.node) paintLosses(pen, line, yOf);
  paintOverlay(pen, height);
}

for (const chart of charts) {
  chart.canvas = byId('charts').appendChild(element('canvas', ''));
  Object.assign(chart.canvas, {role: 'img', ariaLabel: chart.title + ' through time'});
  view.painters.push(() => paintChart(chart));
  interact(chart.canvas, x => x < LEFT ? '' : [clock(timeOf(x)), ...chart.lines
    .filter(line => !line.node || valueAt(line.series, timeOf(x)))
    .map(line => `${line.label}: ${chart.format(valueAt(line.series, timeOf(x)))}`)].join('\n'));
}

