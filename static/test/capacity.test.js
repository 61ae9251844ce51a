import { linkTo, PROGRAM, scenario, site, startServer, stopServer } from "./harness.js";

scenario("Check shows its progress", async (open) => {
  const visitor = await open(linkTo(PROGRAM));
  await visitor.tab("Check");
  await visitor.button("Check the compiler").click();
  await visitor.sees(".findings .quiet", /^ok \S+ --eh/);
  await visitor.sees(".verdict", /No fault found/);
});

scenario("an overloaded server says that it is busy, and catches up", async (open) => {
  await stopServer();
  await startServer(undefined, { UNWIND_WORKERS: "1", UNWIND_TIMEOUT: "4s" });
  const visitor = await open(linkTo(PROGRAM));
  await visitor.sees(".stdout", /finally/);
  // One long run is always left to finish, and here it has the only worker.
  const endless = fetch(`${site.origin}/api/v1/run`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ source: "for (;;);", target: "vm" }),
  });
  await visitor.type('console.log("patient")');
  await visitor.sees(".notice.warn", /server is busy/);
  await visitor.sees(".stdout", /^patient\n$/);
  await endless;
  await visitor.lacks(".notice.warn");
});

scenario("a server without runners says so", async (open) => {
  await stopServer();
  // Its queue is at the port that the last server has just given up.
  await startServer(undefined, { UNWIND_QUEUE: site.origin.replace("http", "nats") });
  const visitor = await open(linkTo(PROGRAM));
  await visitor.sees(".notice.warn", /cannot run just now.*cannot reach its queue/);
});
