// The heading, the failures and the checks; then the first painting.

const verdict = run.failure ? 'failed' : run.verdict;
document.title = `${run.name}, seed ${run.seed} - Towtank`;
byId('name').textContent = run.name;
byId('description').textContent = run.description.trim();
byId('run').textContent = `seed ${run.seed} · ${span(run.end)} simulated · ${count(nodes.length)} ${nodes.length === 1 ? 'node' : 'nodes'}`
  + ` and ${count(pods.length)} ${pods.length === 1 ? 'pod' : 'pods'} in all`;
Object.assign(byId('verdict'), {textContent: verdict.toUpperCase(), className: {passed: 'good', failed: 'bad'}[verdict] ?? verdict});
document.querySelector('footer').append(`Digest ${run.digest}. `, run.replay ? `Replay: ${run.replay}` : '');

if (run.failure) byId('problems').append(element('div', 'problem', element('b', 'bad', 'The test failed'), element('pre', '', run.failure)));
failures.forEach((check, i) => {
  const story = linesOf(check.story);
  const summary = element('summary', '', element('b', 'bad', `Expected ${check.expected} ${check.occasion}`),
    `, but found ${check.found}, at ${clock(check.at)} `, element('span', 'faint', check.position));
  const open = i === 0 && !run.failure && story.lines.length <= 24;
  byId('problems').append(Object.assign(element('details', 'problem', summary, storyTable(story)), {open}));
});
if (run.warnings.length) {
  byId('problems').append(Object.assign(
    element('details', 'problem warning', element('summary', '', `Warnings: ${run.warnings.length}`), ...run.warnings.map(text => element('p', '', text))),
    {open: run.warnings.length <= 3}));
}

const STATUSES = {HELD: ['good', 'held'], FAILED: ['bad', 'failed'], NOT_ASKED: ['faint', 'not asked']};
byId('checks').hidden = !run.checks.length;
byId('checks').append(element('table', '', ...run.checks.map(check => element('tr', '',
  element('td', ...STATUSES[check.status]), element('td', 'faint', check.position),
  element('td', '', `${check.occasion}: ${check.expected}`, check.status === 'NOT_ASKED' ? '' : `; found ${check.found}`)))));

function explainAddress() {
  const [kind, ...names] = location.hash.slice(1).split('/');
  if (names.length) explain(named(`${kind}/${names.at(-1)}`, names.at(-2)));
}

addEventListener('hashchange', explainAddress);
addEventListener('resize', () => {
  layOutLanes();
  paintSoon();
});
layOutLanes();
zoom(0, END);
explainAddress();
document.body.dataset.ready = 'true';
