// Fails if any file that is named uses what the oldest browsers lack, unless excused.json says why that is harmless there.

import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { inCss, inScript, inTemplate } from "./compat.js";

const READERS = { ".css": inCss, ".js": inScript, ".html": inTemplate };
const excuses = JSON.parse(readFileSync(new URL("excused.json", import.meta.url), "utf8"));
const files = process.argv.slice(2), unused = new Set(excuses), complaints = [];

for (const file of files) {
  try {
    for (const { line, feature, browsers } of READERS[extname(file)](readFileSync(file, "utf8"))) {
      const excuse = excuses.find((one) => one.features.includes(feature) && one.in.some((end) => file.endsWith(end)));
      if (excuse) unused.delete(excuse);
      else complaints.push(`${file}:${line}: ${feature} is not in the oldest ${browsers.join(", ")}`);
    }
  } catch (error) {
    if (error.name !== "SyntaxError") throw error;
    complaints.push(`${file}:${error.line ?? error.loc.line}: the oldest browsers cannot read this: ${error.message}`);
  }
}
for (const { features } of unused) complaints.push(`excused.json: nothing needs the excuse for ${features.join(", ")}`);

console.log(complaints.join("\n") || `${files.length} files suit the oldest browsers.`);
process.exitCode = complaints.length ? 1 : 0;
