// Times calls on a warm Node host. Each line of input is a request in JSON, and
// each line of output its result, with times in nanoseconds.
import { createInterface } from "node:readline";
import { Host } from "../../../pi-extension/host/host.js";

const host = new Host(new URL("../../../wasm/pocketto.wasm", import.meta.url));

for await (const line of createInterface({ input: process.stdin })) {
  const [start, used] = [process.hrtime.bigint(), process.cpuUsage()];
  const { status, stdout, stderr } = await host.call(JSON.parse(line));
  const elapsed = Number(process.hrtime.bigint() - start);
  const { user, system } = process.cpuUsage(used);
  console.log(JSON.stringify({ status, output: `${stdout}${stderr}`, elapsed, cpu: 1000 * (user + system) }));
}
await host.close();
