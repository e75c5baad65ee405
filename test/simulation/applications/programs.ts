/** What the applications do. */
import { ErrorCode } from '../../../src/main/protocol/error-code.ts';
import { DeleteRecordsApi } from '../../../src/main/protocol/generated/delete-records.ts';
import type { Ledger } from './ledger.ts';
import type { Member } from './member.ts';
import { produceCall, randomRecords } from './produce.ts';
import type { Program } from './program.ts';
import { readCommitted } from './read-committed.ts';
import { TransactionalProducer } from './transactional-producer.ts';

/** `events` has retention and `table` is compacted. `input` is copied to them. */
export const [EVENTS, TABLE, INPUT] = ['events', 'table', 'input'] as const;

function pickPartition({ stage }: Program, ...topics: string[]) {
  return stage.world.random.pick(stage.ledgers.of(...topics))!;
}

function pickOutcome({ stage }: Program) {
  return stage.world.random.chance(0.75) ? 'commit' : 'abort';
}

export async function writePlainly(program: Program) {
  while (!program.isStopping) {
    const partition = pickPartition(program, EVENTS, TABLE);
    await program.ask(produceCall(program.stage, partition, randomRecords(program.stage, partition)));
    await program.pause(0, 300);
  }
}

export async function writeInTransactions(program: Program, transactionalId: string) {
  const { stage } = program;
  const { random } = stage.world;
  const producer = new TransactionalProducer(program, transactionalId);
  while (!program.isStopping) {
    const partitions = random.sample(stage.ledgers.of(EVENTS, TABLE, INPUT), random.between(1, 3));
    const writes = partitions.map((partition) => ({ partition, records: randomRecords(stage, partition) }));
    await producer.transact({ writes, outcome: pickOutcome(program) });
    await program.pause(0, 600);
  }
}

/** Follows every partition's end, and now and then reads from an earlier offset. */
export async function readEverything(program: Program) {
  const { random } = program.stage.world;
  const positions = new Map<Ledger, number>();
  while (!program.isStopping) {
    const partition = pickPartition(program, EVENTS, TABLE, INPUT);
    const from = random.chance(0.3) ? random.between(0, partition.end) : (positions.get(partition) ?? 0);
    positions.set(partition, (await readCommitted(program, partition, from)).next);
    await program.pause(0, 300);
  }
}

export function deleteSomeRecords(program: Program) {
  const { random } = program.stage.world;
  const partition = pickPartition(program, EVENTS);
  const { logStart, end } = partition;
  return deleteRecords(program, partition, random.chance(0.2) ? end : random.between(logStart, end));
}

export async function deleteRecords(program: Program, partition: Ledger, offset: number) {
  const { journal } = program.stage.world;
  const { topic, index, deletion } = partition;
  deletion.asked = Math.max(deletion.asked, offset);
  program.note(`deletes ${partition.name} below ${offset}`);
  const answer = await program.ask({
    api: DeleteRecordsApi,
    version: 2,
    to: partition,
    request: () => ({
      topics: [{ name: topic, partitions: [{ partitionIndex: index, offset: BigInt(offset) }] }],
      timeoutMs: 1000,
    }),
    codeOf: ({ topics }) => topics[0]!.partitions[0]!.errorCode,
    // A new leader's high watermark may lag.
    expects: [ErrorCode.OFFSET_OUT_OF_RANGE],
  });
  if (answer?.code !== ErrorCode.NONE) return;
  journal.count('acknowledged deletions');
  deletion.acknowledged = Math.max(deletion.acknowledged, offset);
}

/** A member's work: it commits the end of one of its partitions, without fetching the records. */
export async function keepUp(member: Member) {
  const partition = member.program.stage.world.random.pick([...member.owned]);
  const position = partition ? await member.fetchPosition(partition) : null;
  if (partition && position !== null && position < partition.end) {
    await member.commit(partition, partition.end);
  }
}

/** A member's work: it copies some input, and commits its position in the same transaction. */
export function transform(program: Program, transactionalId: string) {
  const producer = new TransactionalProducer(program, transactionalId);
  const { random, journal } = program.stage.world;
  return async (member: Member) => {
    await producer.prepare();
    const source = random.pick([...member.owned]);
    const from = source ? await member.fetchPosition(source) : null;
    if (!source || from === null) return;
    const { records: originals, next } = await readCommitted(program, source, from);
    if (next === from) return;
    const records = originals.map(({ key, offset }) => ({
      key: String(key),
      value: `copy of ${source.name}@${offset}`,
    }));
    // More than a segment holds would be refused.
    const writes = [];
    while (records.length > 0) {
      writes.push({ partition: pickPartition(program, EVENTS, TABLE), records: records.splice(0, 8) });
    }
    const offset = { partition: source, position: next, group: member.group.id, member };
    const outcome = program.stage.isStormy ? pickOutcome(program) : 'commit';
    if ((await producer.transact({ writes, offset, outcome })) !== 'commit') return;
    originals.forEach(() => journal.count('transformed records'));
    // The marker may still be on its way, and the old position must not show meanwhile.
    await member.fetchPosition(source);
  };
}
