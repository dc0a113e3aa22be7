// Regenerates the bundled copy of dom-accessibility-api, so that users need no Node.
import { copyFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const folder = "host/otus/page/scripts/vendor";
const { outputFiles } = await build({
  stdin: {
    contents: 'export { computeAccessibleName, getRole } from "dom-accessibility-api";',
    resolveDir: ".",
  },
  bundle: true,
  minify: true,
  format: "iife",
  globalName: "accessibility",
  target: "chrome125",
  write: false,
});
const banner = "// dom-accessibility-api (MIT, see LICENSE.md). Made by `npm run vendor`.\n";
await writeFile(`${folder}/accessibility.js`, `${banner}export ${outputFiles[0].text}`);
await copyFile("node_modules/dom-accessibility-api/LICENSE.md", `${folder}/LICENSE.md`);
