// Bundles the TypeScript and the styles into the site that Trunk is building.
import { build } from "esbuild";

await build({
  entryPoints: {
    "assets/boot": "web/boot/boot.ts",
    "assets/editor": "web/editor/index.ts",
    "assets/styles": "web/styles/index.css",
    "assets/worker_loader": "web/boot/worker-loader.ts",
    "service-worker": "web/offline/service-worker.ts",
  },
  outdir: process.env.TRUNK_STAGING_DIR,
  external: ["./app.js"],
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: process.env.TRUNK_PROFILE === "release",
  logLevel: "warning",
});
