/** Copies on the test's own thread, where a test can come between any two of their steps. */
import { FetchedSource } from '../../../src/main/browse/fetched/fetched-source.ts';
import type { CopyContext, CopyEnd } from '../../../src/main/browse/copy/end.ts';
import { type Journal, planOf } from '../../../src/main/browse/copy/journal.ts';
import { planCopy } from '../../../src/main/browse/copy/plan.ts';
import { runCopy } from '../../../src/main/browse/copy/run.ts';
import { FileSource } from '../../../src/main/browse/files/file-source.ts';
import { toUserError } from '../../../src/main/cluster/user-error.ts';
import type { ClusterControl } from '../../../src/main/cluster/control.ts';
import { buildBatch, type BuildOptions } from '../../../src/main/format/build-batch.ts';
import { realClock } from '../../../src/main/system/clock.ts';
import type { Login } from '../../../src/shared/api/connections.ts';
import type { CopyRequest } from '../../../src/shared/api/copy.ts';
import type { Remote } from '../../../src/shared/rpc.ts';
import { testCluster } from '../../support/test-cluster.ts';
import { browseRemote, plainLogin, readAll } from '../fetched/remote.ts';

export const RECENT = BigInt(Date.now() - 3_600_000);

export async function localEnd() {
  const cluster = await testCluster({ brokers: 1 });
  const control = Object.fromEntries(
    Object.entries(cluster.control).map(([name, call]: [string, (...given: unknown[]) => unknown]) => [
      name,
      (...given: unknown[]) =>
        Promise.resolve()
          .then(() => call(...given))
          .catch((error: unknown) => Promise.reject(toUserError(error))),
    ]),
  ) as unknown as Remote<ClusterControl>;
  return { ...cluster, control, records: new FileSource(control) };
}

export async function remoteEnd(login: Login) {
  const { remote } = browseRemote(login);
  await remote.setUnlocked(true);
  return { control: remote, records: new FetchedSource(remote), permissions: remote };
}

/** A second Cordwood cluster stands in for Kafka: `remote` reaches it over sockets, and `behind` directly. */
export async function twoClusters() {
  const [local, behind] = [await localEnd(), await localEnd()];
  return { local, behind, remote: await remoteEnd(plainLogin(behind.cluster.address.bootstrap)) };
}

export function contextOf(from: CopyEnd, to: CopyEnd, own: Partial<CopyContext> = {}): CopyContext {
  const { signal } = new AbortController();
  return { from, to, clock: realClock, signal, report() {}, reportSetback() {}, ...own };
}

export function run(context: CopyContext, journal: Journal) {
  return runCopy(context, journal, { async saveAll() {}, async saveTopic() {} });
}

export async function copy(from: CopyEnd, to: CopyEnd, request: CopyRequest) {
  const journal = await planCopy(contextOf(from, to), request, []);
  const [plan] = planOf(journal).topics;
  return { plan: plan!, status: await run(contextOf(from, to), journal) };
}

export function create({ control }: CopyEnd, name: string, partitions = 1, configs = {}) {
  const entries = Object.entries<string>(configs).map(([setting, value]) => ({ name: setting, value }));
  return control.createTopic({ name, partitions, configs: entries });
}

export async function ownConfigs({ control }: CopyEnd, name: string) {
  const entries = await control.configs({ type: 'topic', name });
  return Object.fromEntries(entries.flatMap((each) => (each.isOwn ? [[each.name, each.value]] : [])));
}

export interface Written {
  key?: string;
  value: string | Buffer;
  timestamp?: bigint;
}

/** As one batch. */
export async function write(
  { control }: CopyEnd,
  [topic, partition]: [string, number],
  records: readonly (string | Written)[],
  options?: BuildOptions,
) {
  const { bytes } = buildBatch(
    records.map((each) => {
      const { key, value, timestamp = RECENT }: Written = typeof each === 'string' ? { value: each } : each;
      return {
        key: key === undefined ? null : Buffer.from(key),
        value: Buffer.from(value),
        headers: [],
        timestamp,
      };
    }),
    options,
  );
  const [failure] = await control.appendBatches(topic, [{ partition, recordCount: records.length, bytes }]);
  if (failure) throw new Error(failure.message);
}

export async function recordsOf({ records }: CopyEnd, topic: string) {
  const course = { topic, direction: 'newer', isolation: 'everything', maxBytes: 1 << 20 } as const;
  const extents = await records.extents(topic);
  return Promise.all(
    extents.map(async ({ partition }) => (await readAll(records, { ...course, partition })).records),
  );
}

/** By partition. */
export async function valuesOf(end: CopyEnd, topic: string) {
  return (await recordsOf(end, topic)).map((records) => records.map(({ value }) => String(value)));
}
