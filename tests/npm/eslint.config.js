// ./dev copies this to build/npm, beside the packages that it needs.
const { configs } = require('@eslint/js');
const globals = require('globals');

module.exports = [
  configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs', globals: { ...globals.node, queuescope: 'readonly' } },
    rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
  { files: ['**/*.mjs'], languageOptions: { sourceType: 'module' } },
  { files: ['tests/data/**/*.js'], rules: { 'no-unused-vars': 'off' } },
  {
    files: ['resources/lessons/code/*.js'],
    rules: { 'no-unused-vars': ['error', { varsIgnorePattern: '^(caller|prepare|sleep)$' }] },
  },
  {
    files: ['resources/page/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
  },
];
