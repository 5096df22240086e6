import { serve } from "./serve.js";

const hear = serve((report) => postMessage(report));
addEventListener("message", ({ data }) => hear(data));
