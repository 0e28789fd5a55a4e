// The run's heading, its failures and its checks; then the first painting.

byId('description').textContent = run.description.trim();
byId('run').textContent = `${summary.wider ? 'One of its runs: seed ' + run.seed + ' · ' : ''}${span(run.end)} simulated`
  + ` · ${count(nodes.length)} ${nodes.length === 1 ? 'node' : 'nodes'} and ${count(pods.length)} ${pods.length === 1 ? 'pod' : 'pods'} in all`;
document.querySelector('footer').append(`Digest ${run.digest}. `, run.replay && !summary.wider ? `Replay: ${run.replay}` : '');

if (run.failure) {
  const [box, style, heading] = summary.verdict === 'failed' ? ['problem', 'bad', 'The test failed'] : ['problem warning', '', 'The test has no verdict'];
  byId('headline').textContent = '';
  byId('problems').append(element('div', box, element('b', style, heading), element('pre', '', run.failure)));
}
failures.forEach((check, i) => {
  const story = linesOf(check.story);
  problem('', i === 0 && !run.failure && !summary.wider && story.lines.length <= 24,
    [element('b', 'bad', `Expected ${check.expected} ${check.occasion}`), `, but found ${check.found}, at ${clock(check.at)} `, element('span', 'faint', check.position)],
    storyTable(story));
});
if (run.warnings.length && !summary.wider) {
  problem('warning', run.warnings.length <= 3, [`Warnings: ${run.warnings.length}`], ...run.warnings.map(text => element('p', '', text)));
}

const VERDICT_CELLS = {passed: ['good', 'held'], failed: ['bad', 'failed'], inconclusive: ['', 'inconclusive'], unchecked: ['faint', 'not asked']};
byId('checks').hidden = !run.checks.length;
byId('checks').append(element('table', '', ...run.checks.map(check => element('tr', '',
  element('td', ...VERDICT_CELLS[check.verdict]), element('td', 'faint', check.position),
  element('td', '', `${check.occasion}: ${check.expected}`, check.verdict === 'unchecked' ? '' : `; found ${check.found}`)))));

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
