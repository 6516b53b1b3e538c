const net = require('node:net');

const { hostname, port, host } = new URL(process.env.API_URL);
const socket = net.connect(Number(port || 80), hostname, () => {
  console.log('connected', socket.readyState);
  socket.write('GET /1?status=418 HTTP/1.1\r\n');
  socket.write(`Host: ${host}\r\nConnection: close\r\n\r\n`);
});
console.log(socket.connecting);

let text = '';
socket.setEncoding('utf8').on('data', (part) => (text += part));
socket.on('end', () => console.log(text.slice(0, 12)));
socket.on('close', (hadError) => console.log('closed', hadError));
