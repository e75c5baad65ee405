import { readFileSync, statSync } from 'node:fs';
import { Pair, parseLines } from 'dot-properties';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import { brokerDefinitions, normalizeBrokerSetting } from '../controller/config/broker-settings.ts';

const MAX_FILE_BYTES = 1024 * 1024;

export interface ConfigFile {
  settings: Record<string, string>;
  /** A real broker's file has many that mean nothing here, such as `listeners`. */
  unknown: string[];
}

/** Reads a `server.properties`. As in Java, the last of a repeated key counts. */
export function readConfigFile(path: string): ConfigFile {
  const text = readText(path);
  const pairs = new Map(
    parseLines(text, true)
      .filter((node): node is Required<Pair> => node instanceof Pair)
      .map((pair) => [pair.key, pair]),
  );
  const file: ConfigFile = { settings: {}, unknown: [] };
  for (const [name, { value, range }] of pairs) {
    try {
      if (!/^[\w.-]+$/.test(name)) {
        throw new Error(`"${name.slice(0, 60)}" is not a setting's name. Write each as name=value.`);
      }
      if (brokerDefinitions.has(name)) file.settings[name] = normalizeBrokerSetting(name, value);
      else file.unknown.push(name);
    } catch (error) {
      const line = text.slice(0, range[0]).split('\n').length;
      throw new CordwoodError('invalid', `${path}, line ${line}: ${messageOf(error)}`);
    }
  }
  return file;
}

function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES} bytes`);
    const bytes = readFileSync(path);
    // Windows editors and PowerShell save UTF-16; the decoder drops any byte order mark.
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
    return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new CordwoodError('invalid', `Cannot read the settings file ${path}: ${messageOf(error)}`);
  }
}
