const path = require('node:path');

console.log(process.argv.length, process.argv[1] === __filename);
console.log(__filename === path.join(__dirname, 'own-name.js'));
console.log(require.main === module, require('./own-name.js') === exports);
