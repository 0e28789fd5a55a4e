// The top of the page: the verdict, and for an answer that spans several runs, all that it found.

const {summary} = run;
const MOST_OPEN = 5;

function problem(className, open, heading, ...body) {
  byId('problems').append(Object.assign(element('details', 'problem ' + className, element('summary', '', ...heading), ...body), {open}));
}

document.title = `${summary.title} - Towtank`;
byId('name').textContent = summary.title;
byId('headline').textContent = summary.headline;
Object.assign(byId('verdict'), {textContent: summary.verdict.toUpperCase(), className: {passed: 'good', failed: 'bad'}[summary.verdict] ?? summary.verdict});
if (summary.wider) {
  summary.troubles.forEach((item, i) => problem(item.verdict === 'failed' ? '' : 'warning', i < MOST_OPEN,
    [element('b', '', item.name)], element('pre', '', item.text), item.replay && element('p', 'faint', 'Replay: ' + item.replay)));
  byId('facts').append(
    element('table', 'figures', ...summary.table.map((cells, i) => element('tr', '', ...cells.map(cell => element(i ? 'td' : 'th', '', cell))))),
    ...summary.notes.map(note => element('p', '', note)));
}
if (summary.gaps) problem('warning', true, [element('b', '', 'Not modelled')], element('pre', '', summary.gaps));

