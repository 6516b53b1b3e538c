// The tus project's own server: node tus_server.js FOLDER PORT
const { FileStore } = require("@tus/file-store");
const { Server } = require("@tus/server");

const [directory, port] = process.argv.slice(2);
const server = new Server({
  path: "/files",
  relativeLocation: true,
  datastore: new FileStore({ directory }),
});
server.listen({ host: "127.0.0.1", port: Number(port) });
