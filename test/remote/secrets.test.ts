import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { inspect } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { MISSING_SECRETS } from '../../src/shared/api/connections.ts';
import { certify } from '../support/certificates.ts';
import { scratchFolder } from '../support/scratch.ts';
import { demandPassword } from '../support/scripted-broker.ts';
import { type DesktopApp, launchDesktopApp } from './desktop-app.ts';
import { scriptedBroker } from './servers.ts';

const PASSWORD = 'right-hush-hush';

/** A broker that wants a password and a client certificate, and an app to connect to it. */
async function setUp(env: Record<string, string> = {}) {
  const { certificate, key } = certify('both', { hosts: ['127.0.0.1'] });
  const options = { cert: certificate, key, ca: certificate, requestCert: true };
  const broker = await scriptedBroker({ serve: (accept) => createServer(options, accept) });
  const home = scratchFolder();
  const inline = (pem: string) => pem.replaceAll('\n', '\\n');
  let app: DesktopApp | undefined;
  onTestFinished(() => app?.stop());

  /** Stops the app, and looks through all that it has left behind or said. */
  async function stop() {
    if (!app) return;
    await app.stop();
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
    const traces = [
      inspect(app.replies, { depth: null, maxArrayLength: null, maxStringLength: null }),
      app.output(),
      ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')),
    ];
    const keyLine = key.split('\n').at(-4)!;
    expect(traces.filter((trace) => trace.includes('hush-hush') || trace.includes(keyLine))).toEqual([]);
  }

  return {
    key,
    passwords: demandPassword(broker, PASSWORD),
    properties: (password: string) => `bootstrap.servers=${broker.address}
      security.protocol=SASL_SSL
      sasl.mechanism=PLAIN
      sasl.jaas.config=PlainLoginModule required username="ann" password="${password}";
      ssl.truststore.certificates=${inline(certificate)}
      ssl.keystore.certificate.chain=${inline(certificate)}
      ssl.keystore.key=${inline(key)}`,
    stop,
    relaunch: async (before = () => {}) => {
      await stop();
      before();
      return (app = await launchDesktopApp(home, { DEBUG: '*', ...env }));
    },
  };
}

test('the keychain keeps secrets for the next launch, and only for the settings that they came with', async () => {
  const { passwords, properties, relaunch, stop } = await setUp();
  let app = await relaunch();
  await expect(app.paste(properties('wrong-hush-hush'))).rejects.toMatchObject({ field: 'saslPassword' });
  expect((await app.api['sources.list']({})).connections).toEqual([]);
  const { id, notes } = await app.paste(properties(PASSWORD));
  expect(notes).toEqual([]);

  app = await relaunch();
  passwords.length = 0;
  const { settings, ...detail } = await app.api['connections.describe']({ id });
  expect(detail).toMatchObject({ keptSecrets: ['saslPassword', 'key'], missingSecrets: [] });
  await app.api['connections.save']({ id, name: 'renamed', login: { settings, secrets: {} } });
  await app.api['cluster.overview']({}, id);
  expect(passwords).toContain(PASSWORD);

  const other = await scriptedBroker();
  const moved = { settings: { ...settings, bootstrap: other.address }, secrets: {} };
  await expect(app.api['connections.save']({ id, name: '', login: moved })).rejects.toThrow(/password again/);
  const { settingsFile } = app;
  const edited = readFileSync(settingsFile, 'utf8').replace(settings.bootstrap, other.address);
  app = await relaunch(() => writeFileSync(settingsFile, edited));
  await expect(app.api['cluster.overview']({}, id)).rejects.toMatchObject({ field: MISSING_SECRETS });
  expect(other.sockets.size).toBe(0);

  await app.api['connections.forget']({ id });
  expect(JSON.parse(readFileSync(settingsFile, 'utf8'))).toMatchObject({ connections: [] });
  await stop();
});

// Only Linux has a keychain that says it is available and guards nothing.
test.for(process.platform === 'linux' ? ['none', 'denied'] : ['denied'])(
  'without a keyring (%s) they stay in memory, and are asked for again',
  async (keyring) => {
    const { key, properties, relaunch, stop } = await setUp({ STAND_IN_KEYRING: keyring });
    let app = await relaunch();
    const { id, notes } = await app.paste(properties(PASSWORD));
    expect(notes).toEqual([expect.stringContaining('no keychain')]);

    app = await relaunch();
    const supply = (saslPassword: string) =>
      app.api['connections.supply']({ id, secrets: { saslPassword, key } });
    await expect(supply('wrong-hush-hush')).rejects.toMatchObject({ field: 'saslPassword' });
    expect((await app.api['connections.describe']({ id })).missingSecrets).toEqual(['saslPassword', 'key']);
    await expect(app.api['cluster.overview']({}, id)).rejects.toMatchObject({ field: MISSING_SECRETS });
    await supply(PASSWORD);
    expect((await app.api['cluster.overview']({}, id)).brokers).toHaveLength(1);
    expect(readFileSync(app.settingsFile, 'utf8')).not.toContain('sealedLogin');
    await stop();
  },
);
