#!/usr/bin/env python3
"""Sends files to servers that others wrote, and compares every byte:
check_stores.py QUEUESCOPE TusTest|RcloneTest|MinioTest.
It exits with 77 if that store is missing."""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import boto3  # type: ignore[import]
from botocore.config import Config  # type: ignore[import]

import stores
from stores import ACCOUNT, KEY_ID, PATIENCE_S, SECRET, Line, Store

MIB = 1 << 20
PART = 5 * MIB
BIG = 6 * PART + 12345
ODD_NAMES = ["a b+c.txt", "100% & more=?#.bin", "ünï/日本語 😀.dat", "it's \"so\" <x>;,@$!(*)~.txt",
             "%41%2F.txt", "deep/er/.hidden", "{name}.txt", "[a]^`|.txt"]


class Cases:
    """Nested, so that it is not run by itself."""

    class StoreTest(unittest.TestCase):
        kind: type[Store]
        at_once = 1
        survives_restart = True

        def setUp(self) -> None:
            self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
            self.store = self.kind(self.home / "store")
            self.addCleanup(self.store.stop)
            self.line = Line(self.store)
            self.addCleanup(self.line.close)
            self.files: dict[str, bytes] = {}

        def destination(self) -> list[str]:
            raise NotImplementedError

        def stored(self) -> dict[str, bytes]:
            raise NotImplementedError

        def unfinished(self) -> int:
            raise NotImplementedError

        def write(self, name: str, size: int, seed: int = 0) -> Path:
            path = self.home / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            self.files[name] = random.Random(f"{name}{seed}").randbytes(size)
            path.write_bytes(self.files[name])
            return path

        def start(self, *words: str, **variables: str) -> "subprocess.Popen[str]":
            client = subprocess.Popen(
                [PROGRAM, "upload", *words, "--json"], cwd=self.home, text=True,
                stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                env={**stores.environment_without_aws(), **ACCOUNT, **variables})
            self.addCleanup(client.kill)
            return client

        def start_upload(self, *options: str, size: str = "5MiB") -> "subprocess.Popen[str]":
            return self.start(*self.destination(), "in", "--part-size", size, *options)

        def finish(self, client: "subprocess.Popen[str]", code: int = 0) -> tuple[Any, str]:
            output, errors = client.communicate(timeout=PATIENCE_S)
            self.assertEqual(client.returncode, code, errors)
            return json.loads(output or "null"), errors

        def start_and_hold(self, *options: str) -> "subprocess.Popen[str]":
            self.line.hold_after(4 * PART + MIB)
            client = self.start_upload(*options)
            self.assertTrue(self.line.is_held.wait(PATIENCE_S))
            return client

        def kill_in_mid_part(self) -> None:
            client = self.start_and_hold("--resume", "log")
            client.kill()
            client.communicate()
            self.line.cut()

        def assert_arrived(self) -> None:
            stored = self.stored()
            self.assertEqual(sorted(stored), sorted(self.files))
            self.assertEqual([name for name in stored if stored[name] != self.files[name]], [])
            self.assertEqual(self.unfinished(), 0)

        def test_odd_names_and_sizes(self) -> None:
            for index, name in enumerate(ODD_NAMES):
                self.write(name, PART + 1 if index < 4 else index)
            for size in (0, PART, 2 * PART):
                self.write(f"{size}.bin", size)
            summary, _ = self.finish(self.start_upload("--record", "run.qsrec"))
            self.assert_arrived()
            self.assertEqual(summary["bytes_sent"], sum(map(len, self.files.values())))
            self.assertEqual(summary["attempts"], len(self.files) + 5)
            subprocess.run([PROGRAM, "render", "run.qsrec", "-o", "run.png"], cwd=self.home,
                           check=True, capture_output=True)

        def test_a_killed_client_sends_again_only_what_was_in_flight(self) -> None:
            self.write("big", BIG)
            self.kill_in_mid_part()
            summary, errors = self.finish(self.start_upload("--resume", "log", size="7MiB"))
            self.assert_arrived()
            self.assertIn("big: resumed, with", errors)
            self.assertLess(self.line.carried, BIG + self.at_once * PART + 100_000)
            self.assertLessEqual(summary["bytes_sent"], BIG - (5 - self.at_once) * PART)
            for secret in (KEY_ID, SECRET, "127.0.0.1", "/files/", "Signature"):
                self.assertNotIn(secret, (self.home / "log").read_text())
            self.assertEqual(self.finish(self.start_upload("--resume", "log"))[0]["jobs"], 0)

        def test_a_file_that_changed_but_kept_its_size_and_time_starts_again(self) -> None:
            before = self.write("big", BIG).stat()
            self.kill_in_mid_part()
            os.utime(self.write("big", BIG, seed=1), ns=(before.st_atime_ns, before.st_mtime_ns))
            self.assertIn("has changed", self.finish(self.start_upload("--resume", "log"))[1])
            self.assert_arrived()

        def test_a_cut_line_loses_only_the_parts_in_flight(self) -> None:
            self.write("big", BIG)
            client = self.start_and_hold()
            self.line.cut()
            self.finish(client)
            self.assert_arrived()
            self.assertLess(self.line.carried, BIG + self.at_once * PART + 100_000)

        def test_a_server_that_restarts(self) -> None:
            self.write("big", BIG)
            client = self.start_and_hold("--retries", "30")
            self.store.stop()
            self.line.cut()
            self.store.start()
            self.assertEqual("has forgotten" in self.finish(client)[1], not self.survives_restart)
            self.assert_arrived()

        def test_an_upload_that_the_server_has_forgotten_starts_again(self) -> None:
            self.write("big", BIG)
            self.kill_in_mid_part()
            self.store.stop()
            self.store = self.line.store = self.kind(self.home / "new store")
            self.addCleanup(self.store.stop)
            self.assertIn("has forgotten", self.finish(self.start_upload("--resume", "log"))[1])
            self.assert_arrived()

        def test_ctrl_c_removes_the_upload_unless_a_log_keeps_it(self) -> None:
            self.write("big", BIG)
            for options, left in (((), 0), (("--resume", "log"), 1)):
                client = self.start_and_hold(*options)
                self.line.release()
                client.send_signal(signal.SIGINT)
                self.finish(client, 130)
                self.line.cut()
                self.assertEqual(self.unfinished(), left)

    class S3Test(StoreTest):
        at_once = 2

        def client(self) -> Any:
            client = boto3.client("s3", endpoint_url=self.store.url, aws_access_key_id=KEY_ID,
                                  aws_secret_access_key=SECRET, region_name="us-east-1",
                                  config=Config(signature_version="s3v4", proxies={}))
            self.addCleanup(client.close)
            return client

        def destination(self) -> list[str]:
            return ["s3://bucket/pre fix+", "--endpoint", self.line.url, "--parts", "2"]

        def read(self, key: str) -> bytes:
            return bytes(self.client().get_object(Bucket="bucket", Key=key)["Body"].read())

        def unfinished(self) -> int:
            listing = self.client().list_multipart_uploads(Bucket="bucket", Prefix="pre fix+/big")
            return len(listing.get("Uploads", []))

        def test_a_wrong_secret_is_refused_and_not_shown(self) -> None:
            self.write("big", BIG)
            self.write("small", 10)
            summary, errors = self.finish(
                self.start(*self.destination(), "in", AWS_SECRET_ACCESS_KEY="the-wrong-one"), 1)
            self.assertEqual(summary["failed"], 2)
            self.assertIn("SignatureDoesNotMatch", errors)
            self.assertNotIn("the-wrong-one", errors)

        def test_a_presigned_url(self) -> None:
            url = self.client().generate_presigned_url(
                "put_object", {"Bucket": "bucket", "Key": "a b+~(é).bin"})
            self.finish(self.start(url, str(self.write("one", MIB))))
            self.assertEqual(self.read("a b+~(é).bin"), self.files["one"])


class TusTest(Cases.StoreTest):
    kind = stores.Tus

    def destination(self) -> list[str]:
        return [self.line.url + "/files", "--tus"]

    def stored(self) -> dict[str, bytes]:
        assert isinstance(self.store, stores.Tus)
        return {name: path.read_bytes() for name, path in self.store.uploads().items()}

    def unfinished(self) -> int:
        return sum(info.with_suffix("").stat().st_size < json.loads(info.read_bytes())["size"]
                   for info in self.store.folder.glob("*.json"))


class RcloneTest(Cases.S3Test):
    kind = stores.Rclone
    survives_restart = False

    def stored(self) -> dict[str, bytes]:
        folder = self.store.folder / "bucket" / "pre fix+"
        return {str(path.relative_to(folder)): path.read_bytes()
                for path in folder.rglob("*") if path.is_file()}


class MinioTest(Cases.S3Test):
    kind = stores.Minio

    def stored(self) -> dict[str, bytes]:
        objects = self.client().list_objects_v2(Bucket="bucket")["Contents"]
        return {each["Key"].removeprefix("pre fix+/"): self.read(each["Key"]) for each in objects}

    def test_headers_become_the_metadata_of_the_object(self) -> None:
        self.write("big.mp4", BIG)
        self.write("small.mp4", 10)
        self.finish(self.start_upload("-H", "x-amz-meta-by: a  b", "-H", "Cache-Control: no-store"))
        for name in self.files:
            head = self.client().head_object(Bucket="bucket", Key="pre fix+/" + name)
            self.assertEqual((head["Metadata"], head["CacheControl"], head["ContentType"]),
                             ({"by": "a  b"}, "no-store", "video/mp4"))

    def test_a_signed_form(self) -> None:
        self.write("a b.txt", MIB)
        self.write("empty", 0)
        form = self.client().generate_presigned_post("bucket", "pre fix+/${filename}")
        fields = [word for pair in form["fields"].items() for word in ("-F", "=".join(pair))]
        self.finish(self.start(form["url"], "in", "--field", "file", *fields, "--resume", "log",
                               "--retries", "9", "--set", "client.retry.base_ms=100"))
        self.assert_arrived()
        self.assertNotIn(form["fields"]["x-amz-signature"], (self.home / "log").read_text())


if __name__ == "__main__":
    PROGRAM = str(Path(sys.argv.pop(1)).resolve())
    if not {"RcloneTest": stores.rclone_that_serves_s3(),
            "MinioTest": stores.program_named("minio")}.get(sys.argv[1].split(".")[0], "node"):
        sys.exit(77)
    unittest.main()
