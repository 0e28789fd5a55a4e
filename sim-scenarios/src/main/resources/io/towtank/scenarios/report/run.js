// The run, and its series. A series is [time, value, time, value, ...], and each value holds until the next.

const END = Math.max(run.end, 1);
const nodes = run.nodes.map(([name, zone, states, gauges, story]) =>
  ({name, object: 'node/' + name, zone, states, gauges, story, pods: []}));
const pods = run.pods.map(([namespace, name, workload, node, boundAt, states, story]) =>
  ({namespace, name, object: 'pod/' + name, workload, node: nodes[node], boundAt, states, story}));

/** The index of the last time of a series at or before that one, or -2. */
function indexAt(series, time) {
  let [low, high] = [0, series.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (series[2 * middle] <= time) low = middle + 1; else high = middle;
  }
  return 2 * low - 2;
}

const valueAt = (series = [], time) => series[indexAt(series, time) + 1] ?? 0;

/** Calls back with the start, end and value of each stretch of a series that lies between two times. */
function stretches(series = [], from, to, each) {
  for (let i = Math.max(0, indexAt(series, from)); i < series.length && series[i] <= to; i += 2) {
    each(Math.max(series[i], from), Math.min(series[i + 2] ?? END, to), series[i + 1]);
  }
}

/** A node's memory in use as a percentage of its allocatable, made once. */
function memoryShare(node) {
  const {memory_used: used = [], memory_allocatable: allocatable} = node.gauges;
  return node.share ??= used.map((value, i) => {
    const whole = i % 2 && valueAt(allocatable, used[i - 1]);
    return i % 2 ? (whole ? 100 * value / whole : 0) : value;
  });
}

for (const section of document.querySelectorAll('.of-run')) section.hidden = false;

