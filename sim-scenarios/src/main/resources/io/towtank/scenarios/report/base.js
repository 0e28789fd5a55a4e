// The files of this folder are joined into one module, this one first. Text reaches the page only as text nodes.

const byId = id => document.getElementById(id);

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

// SummaryPage.java and PageData.java write this.
const data = byId('data').textContent;
const run = data.startsWith('{') ? JSON.parse(data) : await unpack(data);

const [SECOND, MINUTE, HOUR, DAY] = [1e3, 6e4, 36e5, 864e5];
const [INK, FAINT, RULE, BAD] = ['#1c2530', '#667180', '#e1e5ea', '#c62828'];
const FONT = '11px system-ui, sans-serif';

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** As the command writes times: 0:10.250, 1:05:00.000, 2d 3:00:00.000. */
function clock(time) {
  const pad = (number, digits) => String(Math.floor(number)).padStart(digits, '0');
  const seconds = `:${pad(time % MINUTE / SECOND, 2)}.${pad(time % SECOND, 3)}`;
  if (time < HOUR) return pad(time / MINUTE, 1) + seconds;
  const days = time < DAY ? '' : `${pad(time / DAY, 1)}d `;
  return `${days}${pad(time % DAY / HOUR, 1)}:${pad(time % HOUR / MINUTE, 2)}${seconds}`;
}

/** As in 1d 12h, or 2m 30.5s. */
function span(time) {
  const parts = [[Math.floor(time / DAY), 'd'], [Math.floor(time % DAY / HOUR), 'h'],
    [Math.floor(time % HOUR / MINUTE), 'm'], [Math.round(time % MINUTE) / SECOND, 's']];
  return parts.filter(([amount]) => amount).map(part => part.join('')).join(' ') || '0';
}

const rounded = value => Number(value.toPrecision(3)).toLocaleString('en', {maximumFractionDigits: 4});

/** Clears a canvas, sizes it in CSS pixels, and gives its pen. */
function penOf(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  Object.assign(canvas.style, {width: width + 'px', height: height + 'px'});
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, {font: FONT, textBaseline: 'middle'});
}

function fill(pen, colour, x, y, width, height) {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

/** Writes a text, and leaves out its middle if it is wider than the room: names differ at their ends. */
function write(pen, colour, text, x, y, room = Infinity) {
  let shown = text;
  for (let half = Math.min(text.length >> 1, 80); half > 1 && pen.measureText(shown).width > room; half--) {
    shown = text.slice(0, half) + '…' + text.slice(-half);
  }
  pen.fillStyle = colour;
  pen.fillText(shown, x, y);
  return pen.measureText(shown).width;
}

