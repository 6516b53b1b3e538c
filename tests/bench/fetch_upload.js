// The peer of upload.py: six workers that PUT the files of a folder with Node's fetch.
const { readdir, readFile } = require("node:fs/promises");

/** @param {string} url @param {string} folder */
async function uploadAll(url, folder) {
  const names = (await readdir(folder)).values();
  const work = async () => {
    for (const name of names) {
      const body = await readFile(`${folder}/${name}`);
      const reply = await fetch(url + name, { method: "PUT", body });
      await reply.arrayBuffer();
      if (!reply.ok) throw new Error(`${name}: ${reply.status}`);
    }
  };
  await Promise.all(Array.from({ length: 6 }, work));
}

uploadAll(process.argv[2], process.argv[3]);
