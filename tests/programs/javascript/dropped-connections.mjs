// server: server.drop_rate=1
import http from 'node:http';
import axios from 'axios';

const url = process.env.API_URL;
await fetch(`${url}/1`).catch((error) => console.log(error.name, error.message));
await axios.get(`${url}/2`).catch((error) => console.log(error.code, error.response));
http.get(`${url}/3`).on('error', (error) => console.log(error.code));
