import { CooperativeMember, EagerMember } from './classic-member.ts';
import { ConsumerMember } from './consumer-member.ts';
import { GroupHistory } from './group-history.ts';
import type { Member } from './member.ts';
import { Program } from './program.ts';
import {
  EVENTS,
  INPUT,
  keepUp,
  readEverything,
  TABLE,
  transform,
  writeInTransactions,
  writePlainly,
} from './programs.ts';
import type { Stage } from './stage.ts';

export type MemberKind = new (...settings: ConstructorParameters<typeof ConsumerMember>) => Member;

const MIXES: [MemberKind, ...MemberKind[]][] = [
  [EagerMember],
  [CooperativeMember],
  [ConsumerMember],
  [EagerMember, ConsumerMember],
  [CooperativeMember, ConsumerMember],
  [EagerMember, CooperativeMember, ConsumerMember],
];
const MAX_MEMBERS = 4;
const WRITER_IDS = ['writer-a', 'writer-b'];

/** The applications of one run: a group that only commits, one that transforms, and producers and a reader. */
export class Cast {
  readonly watchers: GroupHistory;
  readonly copiers: GroupHistory;
  private readonly mixes = new Map<GroupHistory, [MemberKind, ...MemberKind[]]>();
  private readonly programs: Program[] = [];
  private readonly writers: Program[] = [];

  constructor(readonly stage: Stage) {
    this.watchers = new GroupHistory(stage, 'watchers');
    this.copiers = new GroupHistory(stage, 'copiers');
    for (const group of this.groups) this.mixes.set(group, stage.world.random.pick(MIXES)!);
  }

  get groups() {
    return [this.watchers, this.copiers] as const;
  }

  get running() {
    return this.programs.filter(({ isKilled }) => !isKilled);
  }

  get isWriting() {
    return this.writers.some(({ isRunning }) => isRunning);
  }

  start() {
    this.writers.push(this.launch('producer').run(writePlainly));
    this.launch('reader').run(readEverything);
    for (const id of WRITER_IDS) this.addWriter(id);
    for (const group of [...this.groups, ...this.groups]) this.addMember(group);
  }

  launch(role: string) {
    const program = new Program(this.stage, this.stage.unique(`${role}-`));
    this.programs.push(program);
    return program;
  }

  /** Its predecessor runs on for a while, as a zombie. */
  addWriter(transactionalId = this.stage.world.random.pick(WRITER_IDS)!) {
    for (const old of this.writers) old.isStopping ||= old.name.startsWith(transactionalId);
    this.writers.push(
      this.launch(transactionalId).run((program) => writeInTransactions(program, transactionalId)),
    );
  }

  stopWriters() {
    for (const writer of this.writers) writer.isStopping = true;
  }

  /** A static member may take the instance id of one that has gone, or of one that is still running. */
  addMember(group: GroupHistory, Kind = this.stage.world.random.pick(this.mixes.get(group)!)) {
    const { random, journal } = this.stage.world;
    if (group.running.length >= MAX_MEMBERS) return;
    const instanceId = random.chance(0.35) ? `instance-${random.between(1, 2)}` : null;
    const predecessors = [...group.members].filter(
      (member) => instanceId && member.instanceId === instanceId,
    );
    if (predecessors.length > 0) journal.count('static restarts');
    for (const { program } of predecessors) program.isStopping = true;
    const program = this.launch(group.id);
    const member = new Kind(program, group, this.chooseTopics(group, instanceId), instanceId);
    program.note(
      `starts as a ${Kind.name} of ${member.topics.join()}${instanceId ? `, with ${instanceId}` : ''}`,
    );
    program.run(() =>
      member.run(
        group === this.copiers ? transform(program, `copier-${instanceId ?? program.name}`) : keepUp,
      ),
    );
  }

  /** Takes a mixed group to the other protocol, while its classic members run on. */
  migrate(group: GroupHistory) {
    const mix = this.mixes.get(group)!;
    if (mix.length === 1) return;
    const modern = group.running.filter(({ protocol }) => protocol === 'consumer');
    for (const { program } of modern) program.isStopping = true;
    if (modern.length === 0) this.addMember(group, ConsumerMember);
    else if (modern.length === group.running.length) this.addMember(group, mix[0]);
  }

  /** As in Kafka, a static member that restarts with other topics causes no rebalance, so these never do. */
  chooseTopics(group: GroupHistory, instanceId: string | null) {
    if (group === this.copiers) return [INPUT];
    return instanceId === null && this.stage.world.random.chance(0.4) ? [EVENTS] : [EVENTS, TABLE];
  }
}
