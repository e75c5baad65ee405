/** Files to import, in every format and with any options. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CSV_COLUMNS } from '../../../src/main/browse/transfer/csv-form.ts';
import { checkImport } from '../../../src/main/browse/transfer/import/passes.ts';
import { IMPORT_CONTENTS, IMPORT_FORMATS } from '../../../src/shared/api/records/transfer.ts';
import { browsing } from '../browse.ts';
import { mutateBytes, mutateJson, mutateText, oddString } from '../mutate.ts';
import { isTaken } from '../refusals.ts';
import type { Target } from '../target.ts';

const EXPORTED =
  '{"type":"record","offset":7,"timestamp":1700000007000,"key":"a","value":{"base64":"/wA="},"headers":[{"key":"h","value":null}],"topic":"orders","partition":0,"transaction":"committed"}\n';
const VALUE = '{"id":7,"customer":{"id":"c\\u00e9"},"items":[1.5,null]}';
const SAMPLES = [
  ['export.jsonl', EXPORTED.repeat(2)],
  ['values.jsonl', `${VALUE}\n${VALUE}\n`],
  ['values.json', `[\n  ${VALUE},\n  ${VALUE}\n]`],
  ['table.csv', 'id;name;price\r\n1;"Zoé ""Z""\nline";12,50\r\n2;Bo;3\r\n'],
  [
    'export.csv',
    `${CSV_COLUMNS.join()}\norders,0,7,1700000007000,2023-11-14T22:13:27.000Z,42,ff00,"[{""key"":""h"",""value"":""v""}]",int32,hex,committed\n`,
  ],
] as const;
const CSV_WORDS = [
  ',',
  ';',
  '\t',
  '"',
  '\n',
  '\r',
  "'",
  'sep=;\n',
  '[',
  'uuid',
  'json',
  'int8',
  'null',
  '1.7E+12',
];

export const imports: Target = {
  name: 'imports',
  casesInRound: 200,
  async open({ random, folder, note }) {
    const rarely = <Value>(value: Value) => (random.chance(0.12) ? value : undefined);
    const field = () => random.pick(['id', 'customer.id', 'items[0]', oddString(random).slice(0, 100)]);
    return {
      feed() {
        const [name, sound] = random.pick(SAMPLES);
        const text = name.endsWith('csv') ? mutateText(random, sound, CSV_WORDS) : mutateJson(random, sound);
        const encoded = Buffer.from(text, rarely(random.pick(['utf16le', 'latin1'] as const)));
        const bytes = random.chance(0.1) ? mutateBytes(random, encoded) : encoded;
        const options = {
          format: rarely(random.pick(IMPORT_FORMATS)),
          content: rarely(random.pick(IMPORT_CONTENTS)),
          encoding: rarely(random.pick(['utf-8', 'utf-16be', 'shift_jis', 'replacement', oddString(random)])),
          delimiter: rarely(random.pick([',', ' ', '\\', 'é', '\0', '\ud800'])),
          headerLine: rarely(random.pick([0, 1, 2, 2 ** 40])),
          key: rarely(field()),
          value: rarely(field()),
        };
        const path = join(folder, rarely('data.txt') ?? name);
        note({ path, options, text: bytes === encoded ? text : bytes });
        writeFileSync(path, bytes);
        return isTaken(() => checkImport(browsing(folder), { ...options, path, topic: 't', isNew: true }));
      },
    };
  },
};
