// The events of the stretch of time in view. Only the rows in sight exist.

const [EVENT_HEIGHT, EVENT_ROWS] = [22, 18];
let shownEvents = [];

function paintEvents() {
  const box = byId('events');
  const first = Math.floor(box.scrollTop / EVENT_HEIGHT);
  box.firstChild.style.height = shownEvents.length * EVENT_HEIGHT + 'px';
  const rows = box.firstChild.firstChild;
  rows.style.transform = `translateY(${first * EVENT_HEIGHT}px)`;
  rows.replaceChildren(...shownEvents.slice(first, first + EVENT_ROWS).map(([time, warning, reason, namespace, object, message]) =>
    Object.assign(
      element('div', warning ? 'event warning' : 'event',
        element('span', 'time', clock(time)), element('span', '', reason), element('span', '', object), element('span', '', message)),
      {title: message, onclick: () => explain(named(object, namespace, time))})));
}

function filterEvents() {
  const words = byId('event-filter').value.toLowerCase().split(/\s+/).filter(word => word);
  const least = byId('only-warnings').checked ? 1 : 0;
  shownEvents = run.events.filter(event => {
    if (event[0] < view.from || event[0] > view.to || event[1] < least) return false;
    if (!event[1] && event[0] < run.startUp && !words.length && !byId('start-up').checked) return false;
    const text = words.length ? event.slice(2).join(' ').toLowerCase() : '';
    return words.every(word => text.includes(word));
  });
  byId('event-count').textContent = `${count(shownEvents.length)} of ${count(run.events.length)}`;
  byId('events').scrollTop = 0;
  paintEvents();
}

byId('events').onscroll = paintEvents;
byId('event-filter').oninput = byId('only-warnings').onchange = byId('start-up').onchange = filterEvents;
view.listeners.push(filterEvents);

