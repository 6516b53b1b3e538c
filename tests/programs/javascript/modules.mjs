import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { add, count } from './parts/counter.mjs';
import settings from './parts/settings.cjs';

add();
await fetch(`${process.env.API_URL}/${count}`);
const again = await import('./parts/counter.mjs');
again.add();
console.log(count, again.count);

console.log(settings.isMain, createRequire(import.meta.url)('./parts/settings.cjs') === settings);
console.log(import.meta.url === pathToFileURL(process.argv[1]).href);
console.log(basename(fileURLToPath(import.meta.url)));
await import('./parts/missing.mjs').catch((error) => console.log(error.code));
