#!/usr/bin/env python3
"""Sends 1 GiB to `rclone serve s3` and to MinIO, in turns with rclone's own client; then kills an
upload in mid-part, resumes it, and counts the bytes on the line."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import Cost, best_in_turns, cost_of, verdict

sys.path.append(str(Path(__file__).resolve().parents[1] / "stores"))
import stores  # noqa: E402

MIB = 1 << 20
SIZE = 1024 * MIB
AT_ONCE = 4


def rclone_at(endpoint: str, *words: str) -> list[str]:
    return [stores.rclone_that_serves_s3(), *words, "--config", os.devnull, "--s3-provider",
            "Other", "--s3-env-auth", "--s3-endpoint", endpoint, "--s3-no-check-bucket"]


def compare_bytes(file: Path, store: stores.Store) -> None:
    cost_of(rclone_at(store.url, "check", "--download", str(file), ":s3:bucket"))


def on_fresh_store(kind: type[stores.Store], file: Path, command: list[str]) -> Cost:
    """rclone's keeps every part in memory, so each run gets a new one."""
    with tempfile.TemporaryDirectory(dir=file.parent) as home:
        store = kind(Path(home) / "store")
        try:
            cost_of(rclone_at(store.url, "ls", ":s3:bucket"))  # Until it is ready.
            cost = cost_of([word.replace("ENDPOINT", store.url) for word in command])
            compare_bytes(file, store)
            return cost
        finally:
            store.stop()


def is_as_fast_as_rclone(kind: type[stores.Store], file: Path, ours: list[str]) -> bool:
    theirs = rclone_at("ENDPOINT", "copyto", str(file), f":s3:bucket/{file.name}",
                       "--s3-chunk-size", "8M")
    # By default rclone first reads the whole file for its MD5, which Queuescope does not.
    commands = [ours, theirs, [*theirs, "--s3-disable-checksum", "--ignore-checksum"]]
    own, rival, bare = best_in_turns(3, *(partial(on_fresh_store, kind, file, c) for c in commands))
    print(f"rclone to {kind.__name__}: {rival.seconds:.1f} s in {rival.peak_mib:.0f} MiB; "
          f"without its checksum of the whole file {bare.seconds:.1f} s")
    return verdict(f"1 GiB in {own.seconds:.1f} s, {own.seconds / rival.seconds:.2f} times "
                   "rclone's, against at most 1.25", own.seconds <= 1.25 * rival.seconds)


def bytes_sent_again(file: Path, ours: list[str]) -> int:
    store = stores.Rclone(file.parent / "store")
    line = stores.Line(store)
    try:
        command = [word.replace("ENDPOINT", line.url) for word in ours]
        command += ["--resume", str(file.parent / "log")]
        line.hold_after(SIZE // 2 + 3 * MIB)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as client:
            line.is_held.wait()
            client.kill()
        line.cut()
        cost_of(command)
        compare_bytes(file, store)
        return line.carried - SIZE
    finally:
        line.close()
        store.stop()


def main(program: str) -> int:
    if not stores.rclone_that_serves_s3() or not stores.program_named("minio"):
        sys.exit("this needs MinIO and rclone 1.65 or later; with micromamba, ./dev installs them")
    environment = {**stores.environment_without_aws(), **stores.ACCOUNT}
    os.environ.clear()
    os.environ.update(environment)
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "big.bin"
        with file.open("wb") as out:
            for _ in range(SIZE // MIB):
                out.write(os.urandom(MIB))
        ours = [program, "upload", "s3://bucket", str(file), "--endpoint", "ENDPOINT"]
        met = [is_as_fast_as_rclone(kind, file, ours) for kind in (stores.Rclone, stores.Minio)]
        for size in ("5MiB", "8MiB", "256MiB", "2GiB"):
            peak = on_fresh_store(stores.Minio, file, [*ours, "--part-size", size]).peak_mib
            met.append(verdict(f"parts of {size}: {peak:.0f} MiB, against under 60", peak < 60))
        again = bytes_sent_again(file, ours) / MIB
        met.append(verdict(f"a resume sent {again:.1f} MiB again, against at most {AT_ONCE} parts "
                           "of 8 MiB", again <= AT_ONCE * 8))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
