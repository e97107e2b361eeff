// Makes sleep-cycle-VERSION.vsix in the project's folder.
import { join } from "node:path";
import { build, install, packVsix, readJson, root } from "./project.mjs";

install();
build();
const { name, version } = readJson(join(root, "package.json"));
await packVsix(join(root, `${name}-${version}.vsix`));
