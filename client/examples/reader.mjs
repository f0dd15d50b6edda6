// Leased cache-aside in Node.js, on the npm packages redis and pg. See docs/protocol.md.
// Usage: node reader.mjs CACHE_URL DATABASE_URL DAEMON_URL LUA_FOLDER
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { createClient } from 'redis';

const [cacheUrl, databaseUrl, daemonUrl, luaFolder] = process.argv.slice(2);
const cache = await createClient({ url: cacheUrl }).connect();
const database = new pg.Pool({ connectionString: databaseUrl });

const script = (name) => {
  const source = readFileSync(`${luaFolder}/${name}.lua`, 'utf8');
  return (key, ...args) => cache.eval(source, { keys: [key], arguments: args.map(String) });
};
const [claim, fill] = ['claim', 'fill'].map(script);
const newId = () => randomBytes(8).toString('hex');
const ID = /^u1 [A-Z] ([\da-f]+) /;
// This example reads neither tags nor gzip, so it replaces such entries.
const ENTRY = /^u1 (?<kind>[LNV]) [\da-f]+ \d+ (?<freshUntil>\d+) \d+ 0(?: [^\n]*)?\n(?<payload>.*)$/s;

/** The cached value, or else the loader's. Null is "not found". */
async function get(key, ttlMs, load) {
  for (; ; await sleep(10)) {
    const [text, mark] = await Promise.all([cache.get(key), cache.exists('unstale:unstale:fresh')]);
    if (!mark) return load();
    const entry = text?.match(ENTRY)?.groups;
    if (entry?.kind === 'L') continue;
    if (entry?.freshUntil > Date.now()) {
      return entry.kind === 'N' ? null : JSON.parse(entry.payload);
    }
    const lease = newId();
    const began = await claim(key, text?.match(ID)?.[1] ?? '', lease, 10_000);
    if (began) return loadAndFill(key, lease, began, ttlMs, load);
  }
}

async function loadAndFill(key, lease, began, ttlMs, load) {
  try {
    const value = await load();
    const [kind, payload, longest] = value === null ? ['N', '', ttlMs / 10] : ['V', JSON.stringify(value), ttlMs];
    const life = Math.ceil(longest * (1 - Math.random() / 10));
    await fill(key, lease, `u1 ${kind} ${newId()} ${began} ${Date.now() + life} 0 0\n${payload}`, life);
    return value;
  } catch (error) {
    await fill(key, lease);
    throw error;
  }
}

/** Writes to the database, and returns once the cache no longer has what that made stale. */
async function write(sql) {
  await database.query(sql);
  const { rows } = await database.query('SELECT pg_current_wal_insert_lsn() AS position');
  const reply = await fetch(`${daemonUrl}/await?${new URLSearchParams({ ...rows[0], timeout: '10s' })}`);
  if (!reply.ok) throw new Error(await reply.text());
}

async function price(meanwhile = () => {}) {
  let source = 'cache';
  const value = await get('product:7', 600_000, async () => {
    source = 'database';
    const { rows } = await database.query('SELECT price FROM products WHERE id = 7');
    await meanwhile();
    return rows[0]?.price ?? null;
  });
  console.log(`${value} from the ${source}`);
}

// The first load is overtaken by a write, so its fill is refused.
await price(() => write('UPDATE products SET price = price + 1 WHERE id = 7'));
await price();
await price();
await Promise.all([cache.close(), database.end()]);
