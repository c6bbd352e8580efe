import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, Plotly: "readonly" } },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "max-len": ["error", 120] },
  },
];
