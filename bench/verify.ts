import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { linkSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildBatch } from '../src/main/format/build-batch.ts';
import { assignOffsets, COMPRESSIONS } from '../src/main/format/record-batch.ts';
import { SegmentWriter } from '../src/main/inspect/rescue/segment-writer.ts';
import type { VerifyReport } from '../src/shared/api/health.ts';
import { CLI } from '../test/support/serve.ts';
import { scratchFolder } from './scratch.ts';

const GIB = 1024 ** 3;
const PARTITIONS = 10;
const REPORT_PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** Every partition is a hard link to one segment of 1 GiB, which spares the disk and none of the work. */
export async function measureVerify(): Promise<string> {
  const root = scratchFolder();
  const first = join(root, 'large-0');
  writeSegment(first);
  for (let partition = 1; partition < PARTITIONS; partition++) {
    const folder = join(root, `large-${partition}`);
    mkdirSync(folder);
    for (const name of readdirSync(first)) linkSync(join(first, name), join(folder, name));
  }
  const start = performance.now();
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [
    '--import',
    REPORT_PEAK,
    CLI,
    'verify',
    root,
    '--json',
  ]);
  const seconds = (performance.now() - start) / 1000;
  const { findings, checked } = JSON.parse(stdout) as VerifyReport;
  if (findings.length > 0) throw new Error(`A sound log has findings: ${stdout}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr) as NodeJS.ResourceUsage;
  return (
    `Verifying ${(checked.bytes / GIB).toFixed(1)} GiB (${checked.records.toLocaleString('en-US')} records) took ` +
    `${seconds.toFixed(0)} s, ${((userCPUTime + systemCPUTime) / 1e6).toFixed(0)} s of CPU and at most ${((maxRSS * 1024) / 1e6).toFixed(0)} MB.`
  );
}

/** Batches of 80 values of 200 bytes. A quarter of them are compressed, with each codec in turn. */
function writeSegment(folder: string): void {
  const timestamp = BigInt(Date.now());
  const records = Array.from({ length: 80 }, () => ({
    timestamp,
    key: null,
    value: Buffer.from(randomBytes(100).toString('hex')),
    headers: [],
  }));
  const batches = Array.from({ length: 16 }, (_, at) =>
    buildBatch(records, { compression: COMPRESSIONS[at] ?? 'none' }),
  );
  mkdirSync(folder);
  const writer = new SegmentWriter(folder, 0n);
  for (let [bytes, offset] = [0, 0n]; bytes < GIB;) {
    for (const batch of batches) {
      assignOffsets(batch, offset, 0);
      writer.append(batch, null);
      offset = batch.header.lastOffset + 1n;
      bytes += batch.bytes.length;
    }
  }
  writer.finish();
}
