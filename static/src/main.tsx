import { render } from "preact";
import { startSession } from "./links/session.ts";
import { isSite } from "./site/where.ts";
import "./styles/main.css";
import { App } from "./ui/App.tsx";
import { onKey } from "./ui/keys.tsx";

// Only a secure page may have a service worker. Any other site works all the same, while it can be reached.
if (isSite) navigator.serviceWorker?.register("offline.js").catch(() => undefined);
startSession();
document.addEventListener("keydown", onKey);
render(<App />, document.getElementById("app") ?? document.body);
