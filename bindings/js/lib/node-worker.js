import { parentPort } from "node:worker_threads";

import { serve } from "./serve.js";

const hear = serve((report) => parentPort?.postMessage(report));
parentPort?.on("message", hear);
