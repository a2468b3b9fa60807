// The parts of JSON that keep long numbers exact. Browsers have them, and TypeScript's own types do not.
interface JSON {
  rawJSON(text: string): { rawJSON: string };
  isRawJSON(value: unknown): value is { rawJSON: string };
  parse(text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown): unknown;
}
