import { render } from "preact";
import { startSession } from "./links/session.ts";
import "./styles/main.css";
import { App } from "./ui/App.tsx";
import { onKey } from "./ui/keys.tsx";

startSession();
document.addEventListener("keydown", onKey);
render(<App />, document.getElementById("app") ?? document.body);
