// Cost against downtime, with a dot for each variant.

const DOT_COLOURS = {passed: '#2e7d32', failed: BAD, inconclusive: '#9a5b00', unchecked: FAINT};
const PLOT = {width: 760, height: 340, left: 70, right: 30, top: 26, bottom: 40};

function paintPlot(points) {
  const priced = points.some(point => point.cost);
  const costOf = point => priced ? point.cost : point.nodes;
  const mostCost = 1.1 * Math.max(...points.map(costOf)) || 1;
  const mostDown = 1.1 * Math.max(1, ...points.map(point => point.down));
  const x = cost => PLOT.left + cost / mostCost * (PLOT.width - PLOT.left - PLOT.right);
  const y = down => PLOT.height - PLOT.bottom - down / mostDown * (PLOT.height - PLOT.bottom - PLOT.top);
  const canvas = byId('plot').appendChild(element('canvas', ''));
  const pen = penOf(canvas, PLOT.width, PLOT.height);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const [cost, down] = [share * mostCost / 1.1, share * mostDown / 1.1];
    fill(pen, RULE, x(cost), y(mostDown), 1, y(0) - y(mostDown));
    fill(pen, RULE, x(0), y(down), x(mostCost) - x(0), 1);
    write(pen, FAINT, rounded(cost), x(cost) - 8, y(0) + 14);
    write(pen, FAINT, span(down < 10 ? down * SECOND : Math.round(down) * SECOND), 0, y(down));
  }
  write(pen, INK, 'Downtime', 0, 8);
  write(pen, INK, priced ? 'Cost an hour' : 'Nodes', PLOT.width - PLOT.right - 64, PLOT.height - 8);
  const labelled = [];
  // The best comes first, and is painted last so that it lies on top.
  for (const point of points.toReversed()) {
    pen.beginPath();
    pen.arc(x(costOf(point)), y(point.down), 5, 0, 2 * Math.PI);
    Object.assign(pen, {fillStyle: DOT_COLOURS[point.verdict]}).fill();
  }
  for (const point of points) {
    const label = point.name.replace(/\S*[.:](?=[^\s.:]*=)/g, '');
    const width = Math.min(180, pen.measureText(label).width);
    const box = {x: Math.min(x(costOf(point)) - width / 2, PLOT.width - width), y: y(point.down) - 13, width};
    if (labelled.some(other => Math.abs(other.y - box.y) < 12 && box.x < other.x + other.width + 4 && other.x < box.x + width + 4)) continue;
    labelled.push(box);
    write(pen, DOT_COLOURS[point.verdict], label, box.x, box.y, 180);
  }
  Object.assign(canvas, {role: 'img', ariaLabel: 'Cost against downtime'});
  canvas.onpointermove = event => canvas.title = points
    .filter(point => Math.hypot(x(costOf(point)) - event.offsetX, y(point.down) - event.offsetY) < 8)
    .map(point => `${point.name}: ${point.verdict}, ${rounded(costOf(point))}, down ${span(point.down * SECOND)}`).join('\n');
}

if (summary.points.length) paintPlot(summary.points);
document.body.dataset.ready = 'true';
