import { beforeAll, expect } from 'vitest';
import { startKafkaTools, type KafkaTools, type ToolName } from './clients/kafka-tools.ts';
import type { Target } from './target.ts';

/** Kafka's tools for the tests of a suite, which must run one at a time. */
export function sharedTools(defaultTarget: Target) {
  let tools: KafkaTools;
  beforeAll(async () => {
    tools = await startKafkaTools();
    return tools.close;
  });

  /** `paths` follow the line, and may hold spaces. */
  const attempt = (tool: ToolName, line: string, { paths = [] as string[], target = defaultTarget } = {}) =>
    tools.run(tool, ['--bootstrap-server', target.bootstrap, ...line.split(' '), ...paths]);

  async function run(...command: Parameters<typeof attempt>) {
    const { stdout, stderr, exitCode } = await attempt(...command);
    expect(exitCode, stdout + stderr).toBe(0);
    // Several tools report a failure and still exit with 0.
    expect(stdout + stderr).not.toMatch(/Exception|^Error/m);
    return stdout.trim();
  }

  return {
    attempt,
    run,
    table: async (...command: Parameters<typeof attempt>) => rowsOf(await run(...command)),
  };
}

/** Reads a table whose cells start where their headings do. */
function rowsOf(output: string): Record<string, string>[] {
  const [header = '', ...lines] = output.split(/\r?\n/).filter((line) => line.trim());
  const columns = [...header.matchAll(/\S+(?: \(ID\))?/g)];
  return lines.map((line) =>
    Object.fromEntries(
      columns.map((column, index) => [column[0], line.slice(column.index, columns[index + 1]?.index).trim()]),
    ),
  );
}
