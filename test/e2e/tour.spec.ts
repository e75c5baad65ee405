/**
 * Every screen and dialog, empty, loaded and failing, in the smallest window: axe finds nothing in either theme,
 * nothing is clipped, and a client's markup stays text. CORDWOOD_TOUR_PICTURES=folder saves pictures too.
 */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { flip, named } from '../inspect/stored-logs.ts';
import { writeIncidentDirectory } from '../support/incident-directory.ts';
import { test as base } from './client-steps.ts';
import { expect } from './fixtures.ts';
import { button } from './steps.ts';
import { PICTURES } from './tour/audit.ts';
import { fill } from './tour/fill.ts';
import { MARKUP } from './tour/markup.ts';
import { CONNECTION, FILLED, FILLED_FOLDER, FILLED_LOCAL, FOLDER, LOCAL } from './tour/routes.ts';
import { Tour } from './tour/tour.ts';

const test = base.extend<{ tour: Tour }>({
  async tour({ page }, provide) {
    const tour = new Tour(page);
    await tour.start();
    await provide(tour);
    expect(tour.faults).toEqual([]);
  },
});
test.describe.configure({ mode: 'parallel', timeout: PICTURES ? 0 : 600_000 });

test('the local cluster, loaded, with its dialogs and menus', async ({ page, tour, clients }) => {
  await fill(page, clients);
  await tour.visit('local', { ...LOCAL, ...FILLED_LOCAL }, null, { withDialogs: true });
  expect([...tour.markupSeen].sort()).toEqual(Object.keys(MARKUP).sort());
});

test('the local cluster, empty and failing', async ({ page, tour, clients }) => {
  const { records, files, partitions, consumers, retention, config: _config, ...withoutTopic } = LOCAL;
  await tour.visit('empty', { ...withoutTopic, records });
  await clients.createTopic('orders');
  await tour.visit('empty topic', { records, files, partitions, consumers, retention });
  await (await clients.admin()).deleteTopics({ topics: ['orders'] });
  const app = await fill(page, clients);
  // These draw what the frame has read, so a late call of the screen before would be taken for theirs.
  const asking = Object.entries(LOCAL).filter(([name]) => !/^(topics|search|open|connections)$/.test(name));
  await tour.visitFailing('local', Object.fromEntries(asking));

  await clients.close();
  await app['brokers.fault']({ broker: 0, fault: 'crash' });
  const { brokers, broker, topics, events } = LOCAL;
  await tour.visit('crashed', { brokers, broker, partitions, topics, events });
});

test('an opened folder, and a connection', async ({ page, tour, clients, cordwood }) => {
  const app = await fill(page, clients);
  const path = join(cordwood.home, 'copied brokers');
  for (const broker of ['broker-0', 'broker-1']) {
    cpSync(join(cordwood.dataFolder, broker), join(path, broker), { recursive: true });
  }
  flip(join(path, 'broker-0/orders-0', named(0)), 100);
  writeIncidentDirectory(join(path, 'broker-1'));
  const folder = await app['sources.open']({ path });
  await tour.visit('folder', { ...FOLDER, ...FILLED_FOLDER }, folder);
  await tour.go(FOLDER.groups, folder);
  const shortened = page.getByText('As last written.');
  await shortened.hover();
  await expect(shortened).toHaveAttribute('title', /partitions that are here/);
  await tour.go(FOLDER.records, folder);
  await tour.open('folder', 'Load into cluster');
  await tour.go(FOLDER['health-compare'], folder);
  await button(page, 'Compare').click();
  await tour.check('folder compared');
  await tour.visitFailing(
    'folder',
    { health: FOLDER.health, 'set-aside': FOLDER['set-aside'], partitions: FOLDER.partitions },
    folder,
  );
  await tour.visit('unknown folder', { brokers: FOLDER.brokers }, 'gone');

  const { bootstrap } = await app['cluster.overview']({});
  const login = { settings: { bootstrap, tls: null, sasl: null }, secrets: {} };
  // The cluster's own brokers serve as the remote one: a connection knows them only by Kafka's protocol.
  const { id } = await app['connections.save']({ name: 'staging', login });
  await page.reload();
  await tour.visit('connection', { ...CONNECTION, ...FILLED }, id);
  await tour.open('connection', 'Read-only');
  await tour.visit('connected', {
    connections: LOCAL.connections,
    edit: { screen: 'connections', connection: id },
    new: { screen: 'connections', connection: 'new' },
  });
  await tour.go(LOCAL.topics);
  await tour.open('connected', 'Copy topics');
  await tour.visit('unknown connection', { brokers: LOCAL.brokers }, 'kafka-gone');
});
