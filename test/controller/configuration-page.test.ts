/** The tables of settings in the manual come from the definitions. `vitest run -u` on this file rewrites them. */
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { brokerDefinitions } from '../../src/main/controller/config/broker-settings.ts';
import type { DescribedConfig } from '../../src/main/controller/config/describe.ts';
import { groupDefinitions } from '../../src/main/controller/config/group-config.ts';
import { meaningOf } from '../../src/main/controller/config/meanings.ts';
import { topicDefinitions } from '../../src/main/controller/config/topic-definitions.ts';
import { settingInWords } from '../../src/renderer/configs/units.ts';
import type { ConfigResource } from '../../src/shared/api/configs.ts';

const PAGE = fileURLToPath(new URL('../../docs/configuration.md', import.meta.url));

type Definition = DescribedConfig['definition'] & { synonyms?: string[] };

const code = (text: string) => `\`${text}\``;

function table(type: ConfigResource['type'], definitions: Iterable<[string, Definition]>) {
  const rows = [...definitions]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, { defaultValue, ignored, isDynamic, synonyms = [] }]) => {
      const meaning = meaningOf(type, name);
      expect(meaning, `the meaning of ${name}, in meanings.ts`).toBeTruthy();
      return [
        code(name),
        settingInWords(name, defaultValue) ?? (defaultValue ? code(defaultValue) : 'empty'),
        ignored ? 'ignored' : isDynamic === false ? 'start-up' : '',
        meaning.replace(/__\w+/, code),
        ...(type === 'topic' ? [synonyms.map(code).join(', ')] : []),
      ];
    });
  const head = ['Setting', 'Default', 'Note', 'Meaning', ...(type === 'topic' ? ['Broker setting'] : [])];
  return [head, head.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

test('the manual lists every setting, its default, and whether it is ignored', async () => {
  const tables = {
    Topic: table('topic', topicDefinitions),
    Broker: table(
      'broker',
      [...brokerDefinitions].filter(([, { topicName }]) => !topicName),
    ),
    Group: table('group', groupDefinitions),
  };
  let page = readFileSync(PAGE, 'utf8');
  for (const [heading, rows] of Object.entries(tables)) {
    const section = new RegExp(`(## ${heading} settings\\n[^|]*)(\\|.*\\n)+`);
    expect(page).toMatch(section);
    page = page.replace(section, (_, lead: string) => lead + rows);
  }
  await expect(await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE })).toMatchFileSnapshot(
    PAGE,
  );
});
