import { expect } from 'vitest';
import type { Fault } from '../../src/shared/api/cluster.ts';
import { runCli } from '../support/run-cli.ts';
import type { Served } from '../support/serve.ts';

/** Runs `cordwood broker` on each of these brokers in turn. */
export async function applyFault({ data }: Served, fault: Fault, ...brokers: number[]) {
  for (const id of brokers) {
    const outcome = await runCli('broker', fault, String(id), '--data', data);
    expect(outcome).toMatchObject({ code: 0, stderr: '' });
  }
}
