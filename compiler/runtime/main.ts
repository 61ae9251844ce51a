// The runtime's top level: it makes the built-in objects, once, before the snapshot is taken.

import { listMissing } from "./core/index.ts";
import "./lib/index.ts";

listMissing(embed("missing.txt"));
