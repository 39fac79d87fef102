// Run from the project's root, so that it covers src as well.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**", "docs/**", "src/wasm/build.js"],
    languageOptions: { globals: globals.node },
  },
];
