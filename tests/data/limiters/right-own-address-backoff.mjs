// RIGHT: three workers retry a failed request with backoff inside the slot, and report the rest.
const API = 'http://api.example.invalid';
const CONCURRENCY = 3;
const ATTEMPTS = 3;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function getUser(id) {
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(`${API}/users/${id}`);
      if (response.ok) return response.json();
      throw new Error(`HTTP ${response.status}`);
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      await pause(100 * 2 ** attempt);
    }
  }
}

const todo = Array.from({ length: 12 }, (_, n) => n + 1);

async function worker() {
  while (todo.length > 0) {
    const id = todo.shift();
    try {
      console.log(id, await getUser(id));
    } catch (error) {
      console.error(`user ${id}: ${error.message}`);
    }
  }
}

await Promise.all(Array.from({ length: CONCURRENCY }, worker));
