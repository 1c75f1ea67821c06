// Reads [program, [[inputs, environment], ...]] from each line of stdin, and prints the request of each run.
const lines = require("node:readline").createInterface({ input: process.stdin });

lines.on("line", (line) => {
  const [program, worlds] = JSON.parse(line);
  const requests = [];
  class Anthropic {
    beta = { messages: { create: (request) => requests.push(request) } };
  }
  const run = new Function("require", "process", program);
  for (const [inputs, env] of worlds) run((name) => (name === "inputs" ? inputs : Anthropic), { env });
  console.log(JSON.stringify(requests));
});
