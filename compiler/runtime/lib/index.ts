// The standard library. Importing it makes the built-in objects that the core does not.

import "./stack.ts";
import "./object.ts";
import "./symbol.ts";
import "./error.ts";
import "./number.ts";
import "./math.ts";
import "./string.ts";
import "./string-search.ts";
import "./array.ts";
import "./array-change.ts";
import "./array-callback.ts";
import "./sort.ts";
import "./iterator.ts";
import "./disposable.ts";
import "./json-parse.ts";
import "./encoding.ts";
import "./clone.ts";
import "./process.ts";
import "./console.ts";
