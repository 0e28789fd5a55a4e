// A lane for each workload and Service that was short of pods or down. Its height is the share of its pods that served.

const OUTAGE_LANE = 34;
const [SERVING, SHORT, DOWN] = ['#6fb1dc', '#f0b429', '#e5534b'];
const outageCanvas = byId('outage-lanes').firstChild;
const outageAt = y => run.outages[Math.floor(y / OUTAGE_LANE)];

function paintOutage(pen, lane, top) {
  const [body, height] = [top + 15, OUTAGE_LANE - 18];
  const firstServed = lane.serving[0] ?? 0;
  stretches(lane.wanted, view.from, view.to, (from, to, wanted) => {
    if (!wanted) return;
    stretches([0, 0, ...lane.serving], from, to, (start, end, serving) => {
      const share = Math.min(1, serving / wanted);
      if (share < 1) band(pen, serving ? SHORT : start < firstServed ? RULE : DOWN, start, end, body, height, 3);
      if (share) band(pen, SERVING, start, end, body + height * (1 - share), height * share, 0);
    });
  });
  // A short loss must not vanish under the stretch after it.
  for (const [time] of lane.losses) {
    if (time >= view.from && time <= view.to) band(pen, valueAt(lane.serving, time) ? SHORT : DOWN, time, time, body, height, 3);
  }
  const [name, kind, namespace] = lane.name.split('/').reverse();
  pen.font = '600 12px system-ui, sans-serif';
  write(pen, INK, name, 0, top + 9, LEFT - 10);
  pen.font = FONT;
  write(pen, FAINT, `${kind} in ${namespace}`, 0, top + 23, LEFT - 10);
  write(pen, INK, lane.facts, LEFT, top + 8, right() - LEFT);
}

/** The loss that was the last by that time, and what keeps pods from serving if that lasts to the end. */
function outageStory(lane, time) {
  const loss = lane.losses.findLast(([at]) => at <= time) ?? lane.losses[0];
  const causes = loss === lane.losses.at(-1) ? lane.causes : [];
  const heading = [`${lane.name} ` + (loss ? `lost pods at ${clock(loss[0])}` : lane.facts), ...causes.map(([text]) => 'At the end, ' + text)];
  return [heading.join('\n'), causes.some(cause => cause[1]),
    [...loss ? [loss[1]] : [], ...causes.flatMap(cause => cause[2])], causes.flatMap(cause => cause[3])];
}

const aboutLanes = !run.troubled ? ''
  : run.troubled > run.outages.length ? `The worst ${run.outages.length} of ${count(run.troubled)}.` : 'Click a lane for the cause.';
const aboutBarePods = !run.troubledBarePods ? ''
  : `${count(run.troubledBarePods)} bare ${run.troubledBarePods === 1 ? 'pod was' : 'pods were'} down, overloaded or never up: see Nodes.`;
byId('outage-count').textContent = `${aboutLanes} ${aboutBarePods}`.trim() || 'Nothing was down or short of pods.';
byId('outage-lanes').hidden = !run.troubled;
if (run.troubled) {
  byId('outage-legend').append(swatch(SERVING, 'Serving'), swatch(SHORT, 'Missing'), swatch(DOWN, 'Down'));
  view.painters.push(() => {
    const height = run.outages.length * OUTAGE_LANE;
    const pen = penOf(outageCanvas, view.width, height);
    paintGrid(pen, height);
    run.outages.forEach((lane, i) => paintOutage(pen, lane, i * OUTAGE_LANE));
    paintOverlay(pen, height);
  });
  interact(outageCanvas,
    (x, y) => outageAt(y) ? `${outageAt(y).name}\n${clock(timeOf(x))}  ${valueAt(outageAt(y).serving, timeOf(x))} of ${valueAt(outageAt(y).wanted, timeOf(x))} pods serve` : '',
    (x, y) => outageAt(y) && explain({story: outageStory(outageAt(y), timeOf(x + 4))}));
}

