/** Turns each order into an invoice in transactions, of which some are aborted and some cut off by a kill. */
import { type Client, startClient } from './clients/client.ts';
import { awaitNoLag } from './groups.ts';
import type { Ledger } from './producers.ts';
import type { Soak, Workload } from './soak.ts';
import { parseRecord, readingArguments, readTopic, type StoredRecord, TOPICS } from './topics.ts';

const GROUP = 'pipeline';

export function startPipeline(soak: Soak, ledger: Ledger): Workload {
  const random = soak.newRandom();
  const counts = { committed: 0, aborted: 0, killed: 0 };
  const seenLive: StoredRecord[] = [];
  // Without -E, kcat quits once it has lost a connection to each broker, although they have come back.
  const checker = startClient(soak, 'kcat', ['-E', '-u', ...readingArguments('invoices')], (words) =>
    seenLive.push(parseRecord(words)),
  );

  function startTransformer(): Client {
    const args = ['transform', GROUP, 'orders', 'invoices', `${random.between(0, 2 ** 31)}`];
    return startClient(soak, 'java', args, ([outcome]) => counts[outcome as 'committed' | 'aborted']++);
  }

  async function keepKilling(): Promise<void> {
    while (soak.isRunning) {
      const transformer = startTransformer();
      await soak.pause(random.between(40_000, 120_000));
      await transformer.kill();
      counts.killed++;
    }
  }

  return {
    done: keepKilling(),
    async audit() {
      const last = startTransformer();
      await awaitNoLag(soak, GROUP);
      await last.finish();
      const orders = ledger.records
        .filter(({ topic, offset }) => topic === 'orders' && offset !== undefined)
        .sort((a, b) => a.offset! - b.offset!);
      await soak.settle('The read_committed checker fell behind', async () =>
        seenLive.length >= orders.length ? undefined : `${seenLive.length} of ${orders.length}`,
      );
      await checker.kill();
      checkOutputs(soak, 'read live', orders, seenLive);
      checkOutputs(soak, 'read afterwards', orders, await readTopic(soak.product, 'invoices'));
      if (counts.aborted === 0) soak.report('No transaction was aborted', GROUP);
      return `The pipeline turned ${orders.length} inputs into outputs in ${counts.committed} transactions, aborted ${counts.aborted} more, and was killed ${counts.killed} times.`;
    },
  };
}

/** An output goes to the partition of its input, so the two must list the same keys in the same order. */
function checkOutputs(soak: Soak, how: string, inputs: Ledger['records'], outputs: StoredRecord[]): void {
  for (const { partition, offset, value } of outputs) {
    if (value !== 'committed') soak.report('An aborted record was seen', `${how}, ${partition}@${offset}`);
  }
  for (let partition = 0; partition < TOPICS.orders.partitions; partition++) {
    const expected = inputs.filter((record) => record.partition === partition);
    const found = outputs.filter((record) => record.partition === partition);
    const longer = found.length > expected.length ? found : expected;
    const index = longer.findIndex((_, at) => found[at]?.key !== expected[at]?.key);
    if (index < 0) continue;
    soak.report(
      'An input has not exactly one output',
      `${how}, invoices-${partition}@${found[index]?.offset} has ${found[index]?.key}, not ${expected[index]?.key}`,
    );
  }
}
