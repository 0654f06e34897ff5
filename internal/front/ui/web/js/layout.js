// Places a sequence's steps from left to right, each after all that it depends on.

const [width, columnGap, rowGap, laneHeight] = [208, 64, 16, 8];
/** Edges meet a step at the middle of its heading. */
const port = 22;

/** Takes steps with a name, dependsOn and height, and returns their boxes, the edges' paths and the size of it all. */
export function layOut(steps) {
  const columnOf = columnsOf(steps);
  const columns = [];
  const add = (column, slot) => {
    (columns[column] ??= []).push(slot);
    return Object.assign(slot, { x: column * (width + columnGap) });
  };
  const boxes = new Map(steps.map(step => [step.name, add(columnOf.get(step.name), { step, height: step.height, port, before: [] })]));

  // An edge that passes a column gets a lane in it. Behind a step, it would seem to lead there.
  const lanes = new Map();
  const edges = steps.flatMap(step => step.dependsOn.filter(name => columnOf.get(name) < columnOf.get(step.name)).map(name => {
    const through = [boxes.get(name)];
    for (let column = columnOf.get(name) + 1; column < columnOf.get(step.name); column++) {
      const key = `${name} ${column}`;
      if (!lanes.has(key)) lanes.set(key, add(column, { height: laneHeight, port: laneHeight / 2, before: [through.at(-1)] }));
      through.push(lanes.get(key));
    }
    boxes.get(step.name).before.push(through.at(-1));
    return { from: name, to: step.name, through: [...through, boxes.get(step.name)] };
  }));

  columns.forEach(stack);
  return {
    boxes: [...boxes.values()].map(({ step, x, y, height }) => ({ step, x, y, width, height })),
    edges: edges.map(({ from, to, through }) => ({ from, to, path: pathOf(through) })),
    width: columns.length * (width + columnGap) - columnGap,
    height: Math.max(...columns.flat().map(slot => slot.y + slot.height)),
  };
}

/** A step's column is the length of the longest chain before it. A sequence that failed its preflight may have a cycle. */
function columnsOf(steps) {
  const byName = new Map(steps.map(step => [step.name, step]));
  const columns = new Map();
  const visit = name => {
    if (!columns.has(name)) {
      columns.set(name, -1);
      columns.set(name, 1 + Math.max(-1, ...byName.get(name).dependsOn.filter(other => byName.has(other)).map(visit)));
    }
    return columns.get(name);
  };
  steps.forEach(step => visit(step.name));
  return columns;
}

/** Puts each slot level with the highest one that leads to it, as far as there is room. */
function stack(slots) {
  const level = slot => slot.before.length ? Math.min(...slot.before.map(other => other.y + other.port)) : 0;
  let free = 0;
  for (const slot of slots.toSorted((a, b) => level(a) - level(b))) {
    slot.y = Math.max(free, level(slot) - slot.port);
    free = slot.y + slot.height + rowGap;
  }
}

function pathOf([first, ...rest]) {
  let y = first.y + first.port;
  let path = `M${first.x + width} ${y}`;
  for (const slot of rest) {
    const [middle, next] = [slot.x - columnGap / 2, slot.y + slot.port];
    path += `C${middle} ${y} ${middle} ${next} ${slot.x - 8} ${next}`;
    path += slot.step ? 'h6m-4-4 4 4-4 4' : `H${slot.x + width}`;
    y = next;
  }
  return path;
}
