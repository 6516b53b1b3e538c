// Answers each request 20 ms after its body has arrived. It prints its port.
const { createServer } = require("node:http");

const server = createServer((request, response) => {
  request.resume().on("end", () => setTimeout(() => response.writeHead(201).end(), 20));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
