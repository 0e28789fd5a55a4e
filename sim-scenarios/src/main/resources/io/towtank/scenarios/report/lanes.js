// A lane for each node, with its pods as bars. Only the lanes in sight are drawn.

const POD_COLOURS = {'Serving': '#6fb1dc', 'Unscheduled': '#f0b429', 'Not serving': '#c9ced6', 'Terminating': '#6b7480',
  'Crashing': '#f07f3c', 'Failed': BAD, 'Succeeded': '#7cbf80'};
const WORKLOAD_COLOURS = ['#6fb1dc', '#6cc7bd', '#9d9fe6', '#a5d0ee', '#4f93c4', '#a0dcd0'];
const NODE_BACKS = {'Ready': '#f1f4f7', 'Cordoned': '#e6e0f2', 'Under pressure': '#fde9c8', 'NotReady': '#f6c4c0'};
const [MOST_ROWS, MOST_TOMBSTONES, STRIP, GAP] = [256, 12, 4, 5];
const [laneCanvas, laneSpacer] = byId('lanes').children;
const podState = (pod, time) => run.podStates[valueAt(pod.states, time)];
const workloadColours = new Map();

/** A pod's bar in a lane. It ends with the pod, or where the pod finished. */
function barOf(pod, from, until) {
  const bar = {pod, from, to: until, gone: until, ending: ''};
  stretches(pod.states, from, until, (start, end, state) => {
    const name = run.podStates[state];
    if (!state) bar.gone = Math.min(bar.gone, start);
    if (!bar.ending && (!state || name === 'Failed' || name === 'Succeeded')) Object.assign(bar, {to: start, ending: name || 'gone'});
  });
  return bar;
}

/** Gives each bar the first row that is free. A few failed pods keep theirs, so that they can be seen and named. */
function laneOf(node, bars) {
  const failed = bars.filter(bar => bar.ending === 'Failed');
  if (failed.length <= MOST_TOMBSTONES) failed.forEach(bar => bar.tail = bar.gone);
  const free = [];
  bars.sort((a, b) => a.from - b.from).forEach((bar, i) => {
    const row = free.findIndex(time => time < bar.from);
    bar.row = row >= 0 ? row : free.length < MOST_ROWS ? free.length : i % MOST_ROWS;
    free[bar.row] = Math.max(free[bar.row] ?? 0, bar.tail ?? bar.to);
  });
  return {node, name: node?.name ?? 'unscheduled', bars, rows: free.length};
}

function buildLanes() {
  const waits = [];
  for (const pod of pods) {
    if (!workloadColours.has(pod.workload)) workloadColours.set(pod.workload, WORKLOAD_COLOURS[workloadColours.size % WORKLOAD_COLOURS.length]);
    pod.node?.pods.push(pod);
    const born = pod.states[0];
    if (born !== undefined && (!pod.node || pod.boundAt - born >= SECOND)) waits.push(barOf(pod, born, pod.node ? pod.boundAt - 1 : END));
  }
  const all = nodes.map(node => laneOf(node, node.pods.map(pod => barOf(pod, pod.boundAt, END))));
  return waits.length ? [laneOf(null, waits), ...all] : all;
}

const allLanes = buildLanes();
const laneView = {lanes: [], wanted: () => true, selected: null};

function layOutLanes() {
  const words = byId('lane-filter').value.trim().toLowerCase();
  const matches = thing => thing.object.toLowerCase().includes(words);
  laneView.lanes = allLanes.filter(lane => !words || lane.node && matches(lane.node) || lane.bars.some(bar => matches(bar.pod)));
  laneView.wanted = (pod, lane) => !words || matches(pod) || lane.node && matches(lane.node);
  const rows = laneView.lanes.reduce((sum, lane) => sum + lane.rows, 0);
  const rowHeight = Math.max(2, Math.min(20, Math.floor(400 / rows)));
  const tallest = Math.max(48, 400 / laneView.lanes.length * 1.5);
  let top = 0;
  for (const lane of laneView.lanes) {
    lane.rowHeight = Math.min(rowHeight, tallest / Math.max(lane.rows, 1));
    lane.body = Math.max(12, Math.ceil(lane.rows * lane.rowHeight));
    lane.top = top + GAP;
    top = lane.top + lane.body + STRIP;
  }
  laneView.total = top + GAP;
  laneView.height = Math.min(laneView.total, Math.max(560, innerHeight - 160));
  laneSpacer.style.height = laneView.total - laneView.height + 'px';
  byId('lanes').style.height = laneView.height + 2 + 'px';
}

const rowTop = (lane, row) => lane.top + lane.body - (row + 1) * lane.rowHeight;
const heat = share => share >= 95 ? BAD : share >= 85 ? '#f07f3c' : share >= 70 ? '#f0c75a' : '#bfd8bd';

function band(pen, colour, from, to, y, height, least = 1) {
  const x = Math.round(xOf(from));
  fill(pen, colour, x, y, Math.max(least, Math.round(xOf(to)) - x), height);
}

/** What made the node NotReady at that time, if its story tells. */
function lossOf(node, time) {
  const turn = node.story[2].map(number => run.links[number]).find(link => link[1] === time && link[3] === node.object);
  const cause = run.links[turn?.[5]];
  return cause?.[3] === node.object ? `NotReady, as ${cause[4].replace(/^the node /, 'it ')}` : 'NotReady';
}

function paintBar(pen, lane, bar, painted) {
  const {pod} = bar;
  const y = rowTop(lane, bar.row);
  const height = Math.max(1, lane.rowHeight - (lane.rowHeight >= 3 ? 1 : 0));
  const [from, to] = [Math.max(bar.from, view.from), Math.min(bar.tail ?? bar.to, view.to)];
  if (from > to) return;
  // Of the thousands of pods that may share a pixel, one is enough, unless another has failed.
  if (xOf(to) < painted[bar.row] && bar.ending !== 'Failed' && pod !== laneView.selected) return;
  painted[bar.row] = Math.max(painted[bar.row] ?? 0, Math.ceil(xOf(to)));
  pen.globalAlpha = laneView.wanted(pod, lane) ? 1 : 0.2;
  stretches(pod.states, from, to, (start, end, state) => {
    const name = run.podStates[state];
    if (name === 'Failed' && bar.tail) band(pen, '#fadad7', start, end, y, height);
    else if (name && start < Math.max(bar.to, bar.from + 1)) band(pen, name === 'Serving' ? workloadColours.get(pod.workload) : POD_COLOURS[name], start, end, y, height, lane.node ? 1 : 3);
  });
  if (POD_COLOURS[bar.ending] && bar.to >= view.from && bar.to <= view.to) band(pen, POD_COLOURS[bar.ending], bar.to, bar.to, y, height, 4);
  if (height >= 11 && xOf(to) - xOf(from) > 50) {
    const end = xOf(from) + 7 + write(pen, INK, pod.name, xOf(from) + 7, y + height / 2 + 1, xOf(to) - xOf(from) - 10);
    const x = Math.max(end + 6, xOf(bar.to) + 8);
    const reason = /\((.*)\)/.exec(pod.story[0])?.[1] ?? 'Failed';
    if (bar.tail && x + pen.measureText(reason).width < xOf(to)) write(pen, BAD, reason, x, y + height / 2 + 1);
  }
  pen.globalAlpha = 1;
  if (pod === laneView.selected) Object.assign(pen, {strokeStyle: INK, lineWidth: 1.5}).strokeRect(xOf(from), y, Math.max(4, xOf(to) - xOf(from)), height);
}

function paintLane(pen, lane) {
  const {node, top, body} = lane;
  const eachState = each => stretches(node?.states, view.from, view.to, (from, to, state) => state && each(from, to, run.nodeStates[state]));
  eachState((from, to, state) => band(pen, NODE_BACKS[state], from, to, top, body));
  if (node && memoryMatters) stretches(memoryShare(node), view.from, view.to, (from, to, share) => share && band(pen, heat(share), from, to, top + body, STRIP));
  const painted = [];
  for (const bar of lane.bars) paintBar(pen, lane, bar, painted);
  eachState((from, to, state) => {
    if (state !== 'NotReady' || from === node.states[0] && to - from < 10 * SECOND) return;
    band(pen, BAD + '44', from, to, top, body + STRIP, 3);
    band(pen, BAD, from, from, top, body + STRIP, 3);
    const last = !valueAt(node.states, to) || to === view.to;
    const x = (last && xOf(to) - xOf(from) < 70 ? xOf(to) : xOf(from)) + 8;
    const room = (last ? right() : xOf(to)) - x;
    const loss = lossOf(node, from);
    const label = [loss, loss.split(':')[0], 'NotReady'].find(text => pen.measureText(text).width < room);
    if (!label) return;
    fill(pen, '#ffffffe6', x - 3, top + body / 2 - 5, pen.measureText(label).width + 6, 14);
    write(pen, BAD, label, x, top + body / 2 + 2);
  });
  fill(pen, RULE, 0, top + body + STRIP + 2, right(), 1);
  pen.font = (node && node === laneView.selected ? 'bold ' : '') + '12px system-ui, sans-serif';
  write(pen, node ? node.colour ?? INK : FAINT, lane.name, 0, top + 8, LEFT - 10);
  pen.font = FONT;
  if (node?.zone && body >= 24) write(pen, FAINT, 'zone ' + node.zone, 0, top + 22, LEFT - 10);
}

view.painters.push(() => {
  const scrolled = byId('lanes').scrollTop;
  const pen = penOf(laneCanvas, view.width, laneView.height);
  paintGrid(pen, laneView.height);
  pen.save();
  pen.translate(0, -scrolled);
  for (const lane of laneView.lanes) {
    if (lane.top < scrolled + laneView.height && lane.top + lane.body + STRIP + GAP > scrolled) paintLane(pen, lane);
  }
  pen.restore();
  paintOverlay(pen, laneView.height);
});

/** The pod nearest to a place on the canvas, or else the lane's node. */
function thingAt(x, canvasY) {
  const y = canvasY + byId('lanes').scrollTop;
  const lane = laneView.lanes.find(each => y < each.top + each.body + STRIP + 2);
  let [best, nearest] = [lane?.node, 4];
  for (const bar of lane && x >= LEFT ? lane.bars : []) {
    const top = rowTop(lane, bar.row);
    const distance = Math.max(0, xOf(bar.from) - x, x - xOf(bar.tail ?? bar.to) - 2) + 4 * Math.max(0, top - y, y - top - lane.rowHeight);
    if (distance < nearest) [best, nearest] = [bar.pod, distance];
  }
  return best;
}

function tipFor(thing, time) {
  if (!thing) return '';
  if (!thing.gauges) return `${thing.namespace}/${thing.name}\n${clock(time)}  ${podState(thing, time)}\nAt the end: ${thing.story[0]}`;
  const at = name => valueAt(thing.gauges[name], time);
  const line = (name, format) => `${name}: ${format(at(name + '_used'))} used, ${format(at(name + '_requested'))} requested, of ${format(at(name + '_allocatable'))}`;
  return [thing.object, `${clock(time)}  ${run.nodeStates[valueAt(thing.states, time)] || 'not there'}, ${at('pods_ready')} serving pods`,
    line('cpu', cores), line('memory', bytes)].join('\n');
}

/** Scrolls the lanes until that pod or node is in sight. */
function reveal(thing) {
  const lane = laneView.lanes.find(each => each.node === (thing.gauges ? thing : thing.node ?? null));
  const box = byId('lanes');
  if (lane && (lane.top + lane.body < box.scrollTop || lane.top > box.scrollTop + laneView.height)) box.scrollTop = lane.top - GAP;
}

function swatch(colour, label) {
  const box = element('i', '');
  box.style.background = colour;
  return element('span', '', box, label);
}

const podStatesSeen = new Set();
for (const pod of pods) for (let i = 1; i < pod.states.length; i += 2) podStatesSeen.add(run.podStates[pod.states[i]]);
const nodeStatesSeen = new Set(nodes.flatMap(node => node.states.filter((each, i) => i % 2).map(state => run.nodeStates[state])));
byId('legend').append(
  ...Object.entries(POD_COLOURS).filter(([name]) => podStatesSeen.has(name)).map(([name, colour]) => swatch(colour,
    name === 'Serving' && workloadColours.size > 1 ? 'Serving (shaded by workload)' : name)),
  ...Object.entries(NODE_BACKS).slice(1, 3).filter(([name]) => nodeStatesSeen.has(name)).map(([name, colour]) => swatch(colour, name)),
  ...(memoryMatters ? [element('span', '', 'Strip of memory in use:'), ...[70, 85, 95].map(share => swatch(heat(share), `≥${share}%`))] : []));
byId('lanes').onscroll = paintSoon;

