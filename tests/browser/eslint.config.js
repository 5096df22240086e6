// Run from the top of the repository, since eslint looks at nothing above its working directory.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  // The npm package runs in both.
  { files: ["bindings/js/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // Tests hand some of their functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
