// The rules for the pages' scripts. Undefined names are left to tsc, which sees all the
// files together, as the page does.
const errors = [
  "array-callback-return",
  "consistent-return",
  "eqeqeq",
  "no-cond-assign",
  "no-constant-condition",
  "no-dupe-else-if",
  "no-dupe-keys",
  "no-else-return",
  "no-empty",
  "no-eval",
  "no-fallthrough",
  "no-implied-eval",
  "no-param-reassign",
  "no-self-compare",
  "no-shadow",
  "no-unreachable",
  "no-unsafe-optional-chaining",
  "no-useless-escape",
  "no-var",
  "prefer-const",
  "use-isnan",
];
// A user's text must stay text, so nothing may build markup from strings.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

export default [
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      ...Object.fromEntries(errors.map((rule) => [rule, "error"])),
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
