import type { World } from '../world.ts';
import { CommitHistory } from './commit-history.ts';
import { CoordinatorStates } from './coordinator-states.ts';
import { watchDecisions } from './decisions.ts';
import { LedgerAuditor } from './ledger-auditor.ts';
import { Ledgers } from './ledgers.ts';
import { TransactionHistory } from './transaction-history.ts';

/** A world, and the records against which its applications judge what they are told. */
export class Stage {
  readonly ledgers: Ledgers;
  readonly states: CoordinatorStates;
  readonly commits: CommitHistory;
  readonly transactions: TransactionHistory;
  /** While faults last, applications stall and give up too. */
  isStormy = false;
  private isThorough = false;
  private serial = 0;

  constructor(readonly world: World) {
    this.ledgers = new Ledgers(world);
    this.states = new CoordinatorStates(world, this.ledgers);
    this.commits = new CommitHistory(world.journal, this.ledgers);
    this.transactions = new TransactionHistory(world.journal, this.ledgers);
    watchDecisions(world, this.ledgers);
    world.auditor = new LedgerAuditor(
      world,
      this.ledgers,
      this.states,
      () => this.isStormy && !this.isThorough,
    );
  }

  /** Of every replica, where the audits between faults take only a sample. */
  auditAll() {
    this.isThorough = true;
    this.world.audit();
    this.isThorough = false;
  }

  /** A name that nothing else in this run has. */
  unique(prefix: string) {
    return `${prefix}${++this.serial}`;
  }
}
