// A sequence's pinned revisions, in full.

import { h } from '../dom.js';

export const pinList = pins => h('ul.pins', pins.map(pin => h('li',
  pin.revision ? h('code', pin.revision) : h('span.muted', 'Not resolved'),
  h('span.muted', pin.name !== pin.revision && [h('bdi', (pin.tagPrefix ?? '') + pin.name), ' in '], h('bdi', pin.repoURL), pin.chart && [', chart ', h('bdi', pin.chart)]))));
