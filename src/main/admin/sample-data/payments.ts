import type { OwnTransaction } from '../../cluster/coordination/own-transaction.ts';

/** Three transfers of two records each. The second is aborted, so `read_committed` consumers never get it. */
export function paymentTransactions(nowMs: number): OwnTransaction[] {
  return [4200, 990_000, 1750].map((cents, index) => ({
    transactionalId: 'payments-ledger',
    commit: index !== 1,
    records: Object.entries({ checking: -cents, savings: cents }).map(([account, changeCents]) => ({
      timestamp: BigInt(nowMs),
      key: Buffer.from(account),
      value: Buffer.from(JSON.stringify({ transfer: index + 1, changeCents })),
      headers: [],
    })),
  }));
}
