// Tells a story as the command's why does. Stories share their lines, each of which points to its cause.

const MOST_WHY_LINES = 400;

function linesOf([heading, beginningLost, chains, asides]) {
  const numbers = new Set();
  for (const chain of chains) {
    for (let number = chain; number >= 0 && !numbers.has(number); number = run.links[number][5]) numbers.add(number);
  }
  const cutShort = beginningLost || [...numbers].some(number => run.links[number][6]);
  const byOrder = new Map([...asides, ...numbers].map(number => [run.links[number][0], run.links[number]]));
  const lines = [...byOrder.values()].sort((a, b) => a[0] - b[0]).map(([, time, actor, object, text]) => ({time, actor, object, text}));
  return {heading, lines, cutShort};
}

function storyTable({heading, lines, cutShort}) {
  const hidden = Math.max(0, lines.length - MOST_WHY_LINES);
  const rows = lines.slice(hidden).map(line => element('tr', heading.startsWith(line.object + ' ') ? 'own' : '',
    element('td', 'time', clock(line.time)), element('td', 'faint', line.actor), element('td', '', line.object), element('td', '', line.text)));
  return element('div', '',
    cutShort ? element('p', 'bad', run.cutShort) : '',
    hidden ? element('p', 'faint', `${hidden} earlier lines; towtank why --all shows them.`) : '',
    element('table', '', ...rows));
}

function explain(thing) {
  laneView.selected = thing;
  byId('why').hidden = !thing;
  if (thing) {
    const story = linesOf(thing.story);
    byId('why-heading').textContent = story.heading;
    byId('why-lines').replaceChildren(storyTable(story));
    byId('why-lines').scrollTop = byId('why-lines').scrollHeight;
    byId('why-zoom').hidden = !story.lines.length;
    byId('why-zoom').onclick = () => {
      const [from, to] = [story.lines[0].time, story.lines.at(-1).time];
      const margin = (to - from) / 10 + 5;
      zoom(from - margin, to + margin);
    };
    if (thing.states) reveal(thing);
  }
  paint();
}

/** The node, or the pod, that had that name at that time. */
function named(object, namespace, time = END) {
  const fits = pod => pod.object === object && (!namespace || pod.namespace === namespace);
  return nodes.find(node => node.object === object) ?? pods.findLast(pod => fits(pod) && pod.states[0] <= time) ?? pods.find(fits);
}

interact(laneCanvas, (x, y) => tipFor(thingAt(x, y), x < LEFT ? view.to : timeOf(x)), (x, y) => explain(thingAt(x, y)));
byId('why-close').onclick = () => explain(null);
addEventListener('keydown', event => event.key === 'Escape' && explain(null));
byId('lane-filter').oninput = () => {
  layOutLanes();
  paintSoon();
};
byId('lane-filter').onkeydown = event => {
  const words = event.target.value.trim().toLowerCase();
  const things = event.key === 'Enter' && words ? [...nodes, ...pods] : [];
  const found = things.findLast(thing => thing.name === words) ?? things.find(thing => thing.object.includes(words));
  if (found) explain(found);
};

