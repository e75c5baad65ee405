import type { Arguments, LocalApi, Result } from '../../shared/api/calls.ts';
import type { FileCall } from '../inspect/inspector.ts';
import { controlApi } from './control-api.ts';
import type { InspectorThread } from './inspector-thread.ts';
import type { LocalCluster } from './local-cluster.ts';
import { readSteadily } from './read-files.ts';
import { settingsApi } from './settings-api.ts';

/** The window's calls, answered by the local cluster and by the thread that reads its files. */
export function localApi(cluster: LocalCluster, inspector: InspectorThread): LocalApi {
  const fromFiles =
    <Name extends FileCall>(name: Name) =>
    (input: Arguments<Name>): Promise<Result<Name>> =>
      readSteadily<Result<Name>>({
        look: () => cluster.running.control.view(input),
        read: (view) => inspector.inspect(view, name, input),
        restsOn: (answer) => segmentRead(input, answer),
        generation: (segment) => cluster.running.control.generation({ ...input, segment }),
      });
  const done = (): null => null;

  return {
    ...settingsApi(cluster),
    ...controlApi(() => cluster.running.control),
    // It builds batches, so it brings the codecs with it: not something to load at start-up.
    'cluster.addSampleData': async () =>
      (await import('./sample-data/index.ts')).addSampleData(cluster.running.control),

    'cluster.reset': ({ keepTopics }) => cluster.running.control.reset(keepTopics),
    async 'cluster.startAfresh'({ folder }) {
      const { control } = cluster.running;
      if (await control.startAfresh(folder)) return null;
      await cluster.restart({ ...cluster.options, brokers: (await control.address()).brokers.length });
      return null;
    },
    'snapshots.list': () => cluster.running.control.snapshots(),
    'snapshots.save': ({ name, replace }) => cluster.running.control.saveSnapshot(name, replace),
    'snapshots.restore': ({ name }) => cluster.running.control.restoreSnapshot(name),
    'snapshots.delete': ({ name }) => cluster.running.control.deleteSnapshot(name).then(done),

    'partitions.electPreferred': () => cluster.running.control.electPreferred(),
    'partitions.forceElection': (partition) => cluster.running.control.forceElection(partition).then(done),
    'partitions.planMoves': ({ without }) => cluster.running.control.planMoves(without),
    'partitions.move': ({ moves }) => cluster.running.control.move(moves).then(done),
    async 'partitions.strip'(input) {
      const { mayHaveGaps, ...strip } = await cluster.running.control.strip(input);
      return {
        ...strip,
        gaps: mayHaveGaps ? await fromFiles('files.gaps')({ ...input, broker: strip.broker }) : [],
      };
    },
    'cleanup.preview': (request) => cluster.running.control.previewCleanup(request),
    'cleanup.run': (request) => cluster.running.control.cleanUp(request),

    'brokers.fault': ({ broker, fault }) => cluster.running.control.applyFault(broker, fault).then(done),
    'brokers.setLatency': ({ broker, latencyMs }) =>
      cluster.running.control.setLatency(broker, latencyMs).then(done),
    'brokers.add': () => cluster.running.control.addBroker().then(({ id }) => id),
    'brokers.remove': ({ broker }) => cluster.running.control.removeBroker(broker).then(done),
    'brokers.clients': (query) => cluster.running.control.clients(query),
    'events.list': (query) => cluster.running.control.events(query),
    'refusals.list': () => cluster.running.control.refusals(),
    'refusals.clear': () => cluster.running.control.clearRefusals().then(done),

    'transactions.list': (query) => cluster.running.control.transactions(query),
    'transactions.abort': ({ producerId, hanging }) =>
      cluster.running.control.abortTransaction(producerId, hanging).then(done),

    'files.list': fromFiles('files.list'),
    'files.batches': fromFiles('files.batches'),
    'files.batch': fromFiles('files.batch'),
    'files.records': fromFiles('files.records'),
    'files.recordAtByte': fromFiles('files.recordAtByte'),
    'files.offsetIndex': fromFiles('files.offsetIndex'),
    'files.timeIndex': fromFiles('files.timeIndex'),
    'files.transactionIndex': fromFiles('files.transactionIndex'),
    'files.outline': fromFiles('files.outline'),
    'files.entries': fromFiles('files.entries'),
    'files.lines': fromFiles('files.lines'),
    'files.gaps': fromFiles('files.gaps'),
    'files.bytes': fromFiles('files.bytes'),
    'files.decompressedBytes': fromFiles('files.decompressedBytes'),
    'files.seek': fromFiles('files.seek'),
  };
}

function segmentRead(input: Arguments<FileCall>, answer: Result<FileCall>): bigint | undefined {
  if ('segment' in input) return input.segment;
  const isSeek = typeof answer === 'object' && answer !== null && 'segmentStep' in answer;
  return isSeek ? answer.segmentStep?.baseOffset : undefined;
}
