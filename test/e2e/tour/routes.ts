/** Every route of the window. The tour fails on a link to a kind of place that is not listed here. */
import {
  filesOf,
  folderAt,
  groupNamed,
  listedAt,
  NEW_SEARCH,
  type Place,
  recordAt,
} from '../../../src/renderer/navigation/place.ts';
import { MARKUP, MARKUP_TOPIC } from './markup.ts';

type Routes = Record<string, Place>;

const topic = 'orders';
const group = MARKUP.group;

const ANY_SOURCE = {
  brokers: { screen: 'brokers' },
  topics: { screen: 'topics' },
  groups: { screen: 'groups' },
  search: NEW_SEARCH,
  records: { screen: 'records', topic },
  partitions: { screen: 'partitions', topic },
  consumers: { screen: 'consumers', topic },
  group: groupNamed(group),
} satisfies Routes;

const CLUSTER = {
  ...ANY_SOURCE,
  broker: { screen: 'broker', broker: 0 },
  'broker-config': { screen: 'broker-config' },
  config: { screen: 'config', topic },
} satisfies Routes;

const ON_DISK = { files: filesOf(topic), transactions: { screen: 'transactions' } } satisfies Routes;

export const LOCAL = {
  ...CLUSTER,
  ...ON_DISK,
  retention: { screen: 'retention', topic },
  events: { screen: 'events' },
  refusals: { screen: 'refusals' },
  snapshots: { screen: 'snapshots' },
  settings: { screen: 'settings' },
  open: { screen: 'open' },
  connections: { screen: 'connections' },
} satisfies Routes;

export const FOLDER = {
  ...ANY_SOURCE,
  ...ON_DISK,
  'set-aside': { screen: 'set-aside' },
  health: { screen: 'health' },
  'health-compare': { screen: 'health', tab: 'compare' },
  'health-rescue': { screen: 'health', tab: 'rescue' },
} satisfies Routes;

export const CONNECTION = CLUSTER;

/** These need the tour's data, and show a client's markup in every source. */
export const FILLED = {
  record: listedAt(MARKUP_TOPIC, 0, 0n),
  matches: { screen: 'search', topics: [MARKUP_TOPIC], filter: 'img' },
  'group-members': groupNamed(group, 'members'),
} satisfies Routes;

export const FILLED_LOCAL = {
  ...FILLED,
  'group-rebalances': groupNamed(group, 'rebalances'),
  'group-config': groupNamed(group, 'config'),
  outcomes: { ...listedAt('payments', 0, 2n), isolation: 'everything' },
  filtered: { screen: 'records', topic, filter: 'paid' },
  compacted: { screen: 'retention', topic: 'prices' },
  seek: recordAt('first', 0, 2490n),
  'seek-markup': recordAt(MARKUP_TOPIC, 0, 0n),
  'seek-miss': recordAt('first', 0, 99_999n),
  index: { ...filesOf('first'), segment: 0n, file: 'index', entry: 3 },
  timeindex: { ...filesOf('first'), segment: 0n, file: 'timeindex', entry: 3 },
  txnindex: { ...filesOf('payments'), file: 'txnindex' },
  checkpoint: { ...filesOf('first'), file: 'leader-epoch-checkpoint' },
} satisfies Routes;

export const FILLED_FOLDER = { ...FILLED, loose: folderAt('broker-0') } satisfies Routes;

export function kindOf(place: Place): string {
  return 'tab' in place && place.tab ? `${place.screen} ${place.tab}` : place.screen;
}

export const KINDS = new Set(
  [LOCAL, FOLDER, FILLED_LOCAL].flatMap((routes) => Object.values<Place>(routes).map(kindOf)),
);
