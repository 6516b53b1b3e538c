// An HTTP/2 server that behaves as the first part of each path says. It runs in a folder that has
// key.pem and cert.pem, and prints its port, and then a line for each request that came whole.
const { readFileSync } = require("node:fs");
const http2 = require("node:http2");

const answer = (response, status, body = "", headers = {}) =>
  response.writeHead(status, headers).end(body);

const onHead = {
  refuse: (request, response) => answer(response, 413, '{"error": "over the quota"}'),
  stall(request) {
    const session = request.stream?.session;
    if (!session) return;
    const pings = setInterval(() => session.ping(() => {}), 10);
    session.on("close", () => clearInterval(pings));
  },
};

const onWhole = {
  store: (request, response) => answer(response, 201),
  invalid: (request, response) => answer(response, 422, '{"message": "id is required"}'),
  login: (request, response) => answer(response, 401, "who are you?"),
  challenge: (request, response) =>
    answer(response, 401, "who are you?", { "www-authenticate": 'Basic realm="files"' }),
  redirect: (request, response) => answer(response, 307, "", { location: "/store/moved" }),
  hint(request, response) {
    response.writeEarlyHints({ link: "</a.css>; rel=preload" });
    answer(response, 201);
  },
  last(request, response) {
    request.stream.session.close();
    answer(response, 201);
  },
  reset: (request) => request.stream.close(http2.constants.NGHTTP2_INTERNAL_ERROR),
  drop: (request) => request.stream.session.destroy(),
};

const options = { key: readFileSync("key.pem"), cert: readFileSync("cert.pem"), allowHTTP1: true };
const server = http2.createSecureServer(options, (request, response) => {
  const behaviour = request.url.split("/")[1];
  if (behaviour in onHead) return onHead[behaviour](request, response);
  let bytes = 0;
  request.on("data", (piece) => (bytes += piece.length));
  request.on("end", () => {
    console.log(`HTTP/${request.httpVersion} ${request.method} ${request.url} ${bytes}`);
    onWhole[behaviour](request, response);
  });
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
