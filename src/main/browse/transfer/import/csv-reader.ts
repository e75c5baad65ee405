import { countOf } from '../../../../shared/text.ts';
import { isCsvExport, csvExportForm } from './csv-export-form.ts';
import { isBlank, type Row, rowSplitter } from './csv-rows.ts';
import {
  checkHeader,
  declaredDelimiter,
  findTable,
  firstRowTable,
  isNumber,
  isSpaced,
  mayStartWithProse,
  type Table,
} from './csv-table.ts';
import { badFile, badLine, excerpt } from './problems.ts';
import {
  type FileRecord,
  type FormatReader,
  type Opening,
  readerOf,
  refuseChosenFields,
  valueRecord,
} from './reader.ts';
import type { Recurring, Remarks } from './remarks.ts';

const MAX_NAMED_COLUMNS = 20;

const REPEATED_HEADER: Recurring = {
  subject: ['row repeats', 'rows repeat'],
  rest: 'the header, and is left out',
};
const TOTALS: Recurring = {
  subject: ['row looks', 'rows look'],
  rest: 'like totals',
  advice: 'Remove what should not become a record.',
};

export function openCsv(opening: Opening): FormatReader {
  const { head, options, remarks } = opening;
  const table = findTable(opening) ?? firstRowTable(opening);
  const { delimiter, header } = table;
  if (options.headerLine && header?.line !== options.headerLine) {
    throw badLine(options.headerLine, "No row starts there. Choose the header's line.", 'headerLine');
  }
  if (!header) throw badFile('The file has no row of cells at its start.', 'format');
  const headerLine = options.headerLine ?? header.line;
  if (options.headerLine === undefined) {
    checkHeader(header, table);
    remarkOnSurroundings(table, header, opening);
  }

  const given = headerLine === 0 ? header.cells.map(() => '') : header.cells;
  const names = nameColumns(given, remarks);
  const content = options.content ?? (isCsvExport(names) ? 'records' : 'values');
  if (content === 'records') refuseChosenFields(options);
  // A delimiter at the end of each line makes a column that is none.
  const width = headerLine === 0 ? given.length : given.findLastIndex(Boolean) + 1;
  const fields = content === 'values' ? names.slice(0, width) : [];
  const firstLine = Math.max(headerLine + 1, declaredDelimiter(head) ? 2 : 1);

  // A spreadsheet saves an export without quotes around a value's own spaces, so they stay unless the header has some too.
  const trim = content === 'values' || isSpaced(head, headerLine, delimiter);

  let toRecord: ((row: Row) => FileRecord | null) | undefined;
  const layout = { format: 'csv', content, delimiter, headerLine, fields } as const;
  return readerOf(layout, rowSplitter(delimiter, trim), (row) => {
    // Made late, so that a column that is not there leaves the layout to choose another from.
    toRecord ??=
      content === 'records'
        ? csvExportForm(names, opening)
        : valueForm(names, headerLine ? given : names, opening);
    const { line, cells } = row;
    if (line < firstLine || isBlank(row)) return null;
    if (cells.length < width || cells.slice(names.length).some(Boolean)) {
      const isFirst = headerLine > 0 && line === table.rows.find((other) => other.line > headerLine)?.line;
      throw misfit(row, width, delimiter, isFirst ? headerLine : null);
    }
    if (
      headerLine > 0 &&
      width > 1 &&
      given.every((name, at) => (cells[at] ?? '').replace(/^\ufeff/, '') === name)
    ) {
      remarks.count(REPEATED_HEADER, line);
      return null;
    }
    return toRecord(row);
  });
}

/** When the very first row does not fit, the `doubtedHeader` may be at fault. */
function misfit({ line, cells }: Row, width: number, delimiter: string, doubtedHeader: number | null): Error {
  const advice =
    cells.length > width
      ? 'Put quotes around a cell that holds the delimiter.'
      : 'Add the missing cells, or remove the line.';
  const count = countOf(cells.length, 'cell');
  const message = `${excerpt(cells.join(delimiter))} has ${count}, and the table has ${width}. ${advice}`;
  if (doubtedHeader === null) return badLine(line, message);
  return badLine(
    line,
    `${message} If line ${doubtedHeader} is a title, choose the header's line.`,
    'headerLine',
  );
}

function remarkOnSurroundings(
  { rows, delimiter }: Table,
  header: Row,
  { head, remarks: { warn } }: Opening,
): void {
  const [title] = rows;
  if (title && title !== header) {
    warn({
      message: `Line ${header.line} is taken as the header, and what stands above it is left out: ${excerpt(title.cells.filter(Boolean).join(delimiter))}.`,
      field: 'headerLine',
    });
  }
  if (title === header && mayStartWithProse(rows, delimiter, head)) {
    warn({
      message: `Line ${header.line} is taken as the header, though it is spaced like a title. If it is one, choose the header's line.`,
      field: 'headerLine',
    });
  }
  const [first, ...rest] = rows.filter(({ line }) => line > header.line);
  // The first column of a data frame has no name.
  const unnamed = header.cells.findIndex((name, at) => at > 0 && !name && first?.cells[at]);
  if (unnamed > 0) {
    warn({
      message: `Line ${header.line} is taken as the header, though it has no name for column ${unnamed + 1}. If it is a title, choose the header's line.`,
      field: 'headerLine',
    });
  }
  const numeric = [...header.cells.keys()].filter((at) =>
    rest.every(({ cells }) => isNumber(cells[at] ?? '')),
  );
  if (first && rest.length > 1 && numeric.length > 0 && !first.cells.some(isNumber)) {
    warn({
      message: `Line ${first.line}, ${excerpt(first.cells.join(delimiter))}, has none of the numbers that the rows below it have. If it gives units or names, remove it, or choose it as the header.`,
      field: 'headerLine',
    });
  }
}

/** Each distinct, since a JSON object cannot hold a name twice. */
function nameColumns(given: string[], { warn }: Remarks): string[] {
  const taken = new Set(given);
  const seen = new Set<string>();
  let renamed: string | undefined;
  const names = given.map((name, at) => {
    const isRepeat = seen.has(name);
    seen.add(name);
    if (name && !isRepeat) return name;
    let other = name ? `${name}_${at + 1}` : `column${at + 1}`;
    while (taken.has(other)) other += '_';
    taken.add(other);
    if (name) renamed ??= other;
    return other;
  });
  if (renamed) warn({ message: `A column that repeats a name gets its number, as in ${excerpt(renamed)}.` });
  return names;
}

/** A row becomes a JSON object of strings, unless one column is the value. */
function valueForm(
  names: string[],
  given: string[],
  { options, remarks }: Opening,
): (row: Row) => FileRecord {
  const [keyAt, valueAt] = (['key', 'value'] as const).map((part) => findColumn(names, options[part], part));
  const labels = names.map((name) => `${JSON.stringify(name)}:`);
  const toObject = (cells: string[]): string =>
    `{${labels.flatMap((label, at) => (cells[at] || given[at] ? label + JSON.stringify(cells[at] ?? '') : [])).join(',')}}`;
  return ({ line, cells }) => {
    if (/^((grand |sub)?totals?|sum):?$/i.test(cells.find(Boolean) ?? '')) remarks.count(TOTALS, line);
    const key = keyAt === undefined ? undefined : cells[keyAt];
    const value = valueAt === undefined ? toObject(cells) : (cells[valueAt] ?? '');
    return valueRecord(line, key ? Buffer.from(key) : null, Buffer.from(value));
  };
}

function findColumn(names: string[], name: string | undefined, part: 'key' | 'value'): number | undefined {
  if (name === undefined) return undefined;
  const plain = (text: string): string => text.trim().normalize().toLowerCase();
  const at = names.includes(name)
    ? names.indexOf(name)
    : names.findIndex((other) => plain(other) === plain(name));
  if (at >= 0) return at;
  const known = names.slice(0, MAX_NAMED_COLUMNS).map(excerpt).join(', ');
  throw badFile(
    `No column is named ${excerpt(name)}. The header has ${known}${names.length > MAX_NAMED_COLUMNS ? ' and more' : ''}.`,
    part,
  );
}
