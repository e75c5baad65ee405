import { runKafkaTool } from '../support/reference-kafka/java.ts';

/** The tool exits with 0 whatever it finds, so any line that is not one of these is a complaint. */
const ORDINARY_LINES = [
  /^Dumping /,
  /^Log starting offset: \d+$/,
  /^baseOffset: .* isvalid: true$/,
  /^\| offset: /,
  /^offset: \d+ position: \d+$/,
  /^timestamp: \d+ offset: \d+$/,
  /^producerId: \d+ producerEpoch: /,
  /^version: 0 producerId: \d+ firstOffset: /,
  / passed sanity check\.$/,
  // 4.4.0 prints this pair for the first record of Kafka's own segments too. A real gap names an offset.
  /^Non-consecutive offsets in /,
  /^ {2}-1 is followed by \d+$/,
];

export async function dump(files: string[], ...options: string[]) {
  const args = ['--files', files.join(), ...options];
  const { exitCode, stdout, stderr } = await runKafkaTool('org.apache.kafka.tools.DumpLogSegments', args);
  const lines = `${stdout}\n${stderr}`.split(/\r?\n/).filter(Boolean);
  const complaints = lines.filter((line) => !ORDINARY_LINES.some((ordinary) => ordinary.test(line)));
  if (exitCode !== 0) complaints.push(`Exit code ${exitCode}`);
  return { complaints, matching: (pattern: RegExp) => lines.filter((line) => pattern.test(line)) };
}
