/** What a person does on a group's screen, and requests that no library sends on demand. */
import { expect, type Page } from '@playwright/test';
import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { OffsetCommitApi } from '../../src/main/protocol/generated/offset-commit.ts';
import type { WireClient } from '../support/wire-client.ts';
import { open } from './broker-steps.ts';
import { rowsOf } from './steps.ts';

type Wires = Map<number, WireClient>;

export const offsets = (page: Page) => rowsOf(page, 'Offsets');
export const nextRecord = (page: Page) => page.getByRole('region', { name: 'Next record' });
export const fact = (page: Page, name: string) => page.locator(`dt:text-is("${name}") + dd`);

export async function openGroup(page: Page, id: string) {
  await open(page, 'Consumer groups');
  await page.getByRole('grid', { name: 'Groups' }).getByRole('link', { name: id, exact: true }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(id);
}

export async function coordinatorOf(wires: Wires, key: string): Promise<WireClient> {
  const find = () => wires.get(0)!.request(FindCoordinatorApi, 3, { key, keyType: 0 });
  await expect.poll(async () => (await find()).errorCode).toBe(0);
  return wires.get((await find()).nodeId)!;
}

/** Much faster than a consumer, which would join the group first. */
export async function commitOverWire(wires: Wires, groupId: string, name: string, committed: number[]) {
  const partitions = committed.map((offset, partitionIndex) => ({
    partitionIndex,
    committedOffset: BigInt(offset),
  }));
  const { nodeId } = await wires.get(0)!.request(FindCoordinatorApi, 3, { key: groupId, keyType: 0 });
  const wire = wires.get(nodeId) ?? (await coordinatorOf(wires, groupId));
  const commit = async () => {
    const { topics } = await wire.request(OffsetCommitApi, 8, { groupId, topics: [{ name, partitions }] });
    return topics[0]?.partitions[0]?.errorCode;
  };
  // The coordinator may still be loading.
  if ((await commit()) !== 0) await expect.poll(commit).toBe(0);
}
