// The stretch of time that all canvases show, its ruler, and zooming.

const LEFT = 150;
const TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500, ...[1, 2, 5, 10, 15, 30].flatMap(n => [n * SECOND, n * MINUTE]),
  ...[1, 2, 3, 6, 12].map(n => n * HOUR), ...[1, 2, 7, 14, 30, 100, 365, 3650].map(n => n * DAY)].sort((a, b) => a - b);
const view = {from: 0, to: END, width: 0, dragged: null, painters: [], listeners: []};
const failures = run.checks.filter(check => check.verdict === 'failed');
/** Steps of one instant share a mark, as they would hide each other. */
const stepMarks = [...Map.groupBy(run.steps, ([time]) => time)].map(([time, steps]) =>
  ({time, text: steps.map(([, text]) => text).join('; '), colour: INK}));
const marks = [...failures.map(check => ({time: check.at, text: 'failed: ' + check.expected, colour: BAD})),
  ...stepMarks].sort((a, b) => a.time - b.time);

const right = () => view.width - 8;
const xOf = time => LEFT + (time - view.from) / (view.to - view.from) * (right() - LEFT);
const timeOf = x => view.from + (Math.min(Math.max(x, LEFT), right()) - LEFT) / (right() - LEFT) * (view.to - view.from);
const visibleMarks = () => marks.filter(mark => mark.time >= view.from && mark.time <= view.to);

function paint() {
  view.width = Math.max(byId('lanes').clientWidth, LEFT + 100);
  view.painters.forEach(painter => painter());
}

let paintAsked = false;
function paintSoon() {
  if (paintAsked) return;
  paintAsked = true;
  requestAnimationFrame(() => {
    paintAsked = false;
    paint();
  });
}

function zoom(from, to) {
  view.from = Math.max(0, Math.min(Math.floor(from), END - 1));
  view.to = Math.min(END, Math.max(Math.ceil(to), view.from + 10));
  byId('whole').disabled = view.from === 0 && view.to === END;
  paint();
  view.listeners.forEach(listener => listener());
}

function ticks() {
  const step = TICKS.find(each => xOf(view.from + each) - LEFT >= 110) ?? END;
  const times = [];
  for (let time = Math.ceil(view.from / step) * step; time <= view.to; time += step) times.push(time);
  return times;
}

function paintGrid(pen, height) {
  for (const time of ticks()) fill(pen, '#eef1f4', Math.round(xOf(time)), 0, 1, height);
}

/** What lies over every canvas: the steps, the failed checks, and the stretch that is being dragged. */
function paintOverlay(pen, height) {
  let last = -1;
  for (const mark of visibleMarks()) {
    const x = Math.round(xOf(mark.time));
    if (x > last + 3 || mark.colour === BAD) fill(pen, mark.colour + (mark.colour === BAD ? 'cc' : '55'), last = x, 0, 1, height);
  }
  if (view.dragged) fill(pen, '#1f6feb22', xOf(view.dragged[0]), 0, xOf(view.dragged[1]) - xOf(view.dragged[0]), height);
}

function showTip(event, text) {
  const tip = byId('tip');
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)) + 'px';
  tip.style.top = Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4) + 'px';
}

/** Lets a canvas be dragged to zoom. Both callbacks get a place on the canvas. */
function interact(canvas, tipAt, clickAt = () => {}) {
  let downAt = null;
  canvas.onpointerdown = event => {
    if (event.button !== 0) return;
    downAt = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    if (downAt !== null && (view.dragged || Math.abs(event.offsetX - downAt) > 4)) {
      view.dragged = [timeOf(downAt), timeOf(event.offsetX)].sort((a, b) => a - b);
      paintSoon();
    }
    showTip(event, view.dragged ? view.dragged.map(clock).join(' to ') : tipAt(event.offsetX, event.offsetY));
  };
  canvas.onpointerup = event => {
    const [dragged, clicked] = [view.dragged, downAt !== null];
    downAt = view.dragged = null;
    if (dragged) zoom(...dragged); else if (clicked) clickAt(event.offsetX, event.offsetY);
  };
  canvas.onpointercancel = () => downAt = view.dragged = null;
  canvas.onpointerleave = event => showTip(event, '');
  canvas.ondblclick = () => zoom(0, END);
}

view.painters.push(() => {
  const pen = penOf(byId('axis'), view.width, 38);
  fill(pen, RULE, LEFT, 37, right() - LEFT, 1);
  for (const time of ticks()) {
    const x = Math.round(xOf(time));
    fill(pen, FAINT, x, 33, 1, 5);
    const width = pen.measureText(span(time)).width;
    write(pen, FAINT, span(time), Math.min(x - width / 2, view.width - width), 26);
  }
  let free = 0;
  const shown = visibleMarks();
  shown.forEach((mark, i) => {
    const x = xOf(mark.time);
    const next = shown.slice(i + 1, i + 200).find(other => xOf(other.time) > x + 120);
    const room = (next ? xOf(next.time) : view.width) - x - 16;
    const near = shown.slice(i, i + 200).filter(other => xOf(other.time) < x + 12 && other.colour === mark.colour);
    const text = near.map(other => other.text).join('; ');
    const width = pen.measureText(text).width;
    write(pen, mark.colour, '▼', x - 4, 11);
    if (x < free) return;
    if (room > Math.min(width, 100)) free = x + 12 + write(pen, mark.colour, text, x + 8, 10, room);
    else if (x - width - 8 > free) {
      write(pen, mark.colour, text, x - width - 8, 10);
      free = x + 12;
    }
  });
});

interact(byId('axis'), x => visibleMarks().filter(mark => Math.abs(xOf(mark.time) - x) < 8).slice(0, 12)
  .map(mark => `${clock(mark.time)}  ${mark.text}`).join('\n'));
byId('whole').onclick = () => zoom(0, END);

