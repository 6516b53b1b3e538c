"""Stands in for /bin/sh on Windows: `small_shell.py PROGRAM LINE`, where `qs` is the program.

It knows what the tests' lines use: quotes, $NAME, `;`, `&&`, `||`, `|`, brackets, redirection and
a few commands. As Windows' own shells do, it leaves wildcards to the program.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

OPERATOR = r"&&|\|\||2>&1|>&2|2>|>>|[;\n|()<>]"
WORD = r"""(?:'[^']*'|"[^"]*"|[^\s;&|()<>'"])+"""
REDIRECTIONS = {"<": (0, "rb"), ">": (1, "wb"), ">>": (1, "ab"), "2>": (2, "wb")}
COPIES = {"2>&1": (2, 1), ">&2": (1, 2)}

Streams = list[IO[bytes]]


def contents(folder: str) -> dict[Path, bytes]:
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def tee(names: list[str], given: IO[bytes]) -> bytes:
    data = given.read()
    for name in names:
        Path(name).write_bytes(data)
    return data


def for_each(act: Callable[[Path], object]) -> Callable[[list[str], IO[bytes]], bytes]:
    def command(names: list[str], _given: IO[bytes]) -> bytes:
        for name in names:
            act(Path(name))
        return b""
    return command


# Each gets its arguments and its input. What it returns is its output, if that is bytes.
COMMANDS: dict[str, Callable[[list[str], IO[bytes]], object]] = {
    "cat": lambda words, given: Path(words[0]).read_bytes() if words else given.read(),
    "cd": for_each(os.chdir),
    "cp": lambda words, _: shutil.copytree(words[-2], words[-1], copy_function=shutil.copyfile),
    "diff": lambda words, _: contents(words[-2]) == contents(words[-1]),
    "echo": lambda words, _: " ".join(words).encode() + b"\n",
    "head": lambda words, _: Path(words[2]).read_bytes()[:int(words[1])],
    "ln": lambda words, _: os.link(words[-2], words[-1]) if words[0] != "-s" else None,
    "mkdir": for_each(Path.mkdir),
    "printf": lambda words, _: words[0].encode().decode("unicode_escape").encode("latin-1"),
    "seq": lambda words, _: b"".join(
        b"%d\n" % n for n in range(int(["1", *words][-2]), int(words[-1]) + 1)),
    "tee": tee,
    "touch": for_each(Path.touch),
}


@dataclass
class Shell:
    variables: dict[str, str]
    status: int = 0
    tokens: list[str] = field(default_factory=list)

    def expand(self, word: str) -> str:
        known = self.variables | {"?": str(self.status), "PWD": os.getcwd()}
        pieces: list[str] = re.findall(r"""'[^']*'|"[^"]*"|[^'"]+""", word)
        return "".join(
            piece[1:-1] if piece[0] == "'"
            else re.sub(r"\$(\w+|\?)", lambda name: known.get(str(name[1]), ""), piece.strip('"'))
            for piece in pieces)

    def take_until(self, *ends: str) -> list[str]:
        taken: list[str] = []
        while self.tokens and (self.tokens[0] not in ends or taken.count("(") > taken.count(")")):
            taken.append(self.tokens.pop(0))
        return taken

    def run(self, streams: Streams) -> int:
        joint = ";"
        given = streams[0]
        while self.tokens:
            command = self.take_until(";", "\n", "&&", "||", "|")
            is_skipped = joint == ("||" if self.status == 0 else "&&")
            joint = self.tokens.pop(0) if self.tokens else ";"
            output = tempfile.TemporaryFile(buffering=0) if joint == "|" else streams[1]
            if command and not is_skipped:
                self.status = self.redirect(command, [given, output, streams[2]])
            given = streams[0]
            if joint == "|":
                given = output
                given.seek(0)
        return self.status

    def redirect(self, command: list[str], streams: Streams) -> int:
        if command[-1] in COPIES:
            target, source = COPIES[command[-1]]
            return self.redirect(command[:-1], replaced(streams, target, streams[source]))
        if len(command) > 2 and command[-2] in REDIRECTIONS:
            target, mode = REDIRECTIONS[command[-2]]
            with open(self.expand(command[-1]), mode, buffering=0) as file:
                return self.redirect(command[:-2], replaced(streams, target, file))
        if command[0] == "(":
            return Shell(dict(self.variables), tokens=command[1:-1]).run(streams)
        return self.execute([self.expand(word) for word in command], streams)

    def execute(self, words: list[str], streams: Streams) -> int:
        while words and (words[0] == "export" or re.match(r"\w+=", words[0])):
            name, _, value = words.pop(0).partition("=")
            self.variables[name] = value
        if not words:
            return 0
        if words[0] == "unset":
            for name in words[1:]:
                self.variables.pop(name.upper(), None)
            return 0
        if words[0] == "exit":
            sys.exit(int(words[1]))
        if words[0] in COMMANDS:
            result = COMMANDS[words[0]](words[1:], streams[0])
            if isinstance(result, bytes):
                streams[1].write(result)
            return int(result is False)
        program = sys.argv[1] if words[0] == "qs" else shutil.which(words[0]) or words[0]
        return subprocess.call([program, *words[1:]], env=self.variables,
                               stdin=streams[0], stdout=streams[1], stderr=streams[2])


def replaced(streams: Streams, index: int, stream: IO[bytes]) -> Streams:
    return [stream if at == index else old for at, old in enumerate(streams)]


if __name__ == "__main__":
    signal.signal(signal.SIGINT, lambda *_: None)
    shell = Shell(dict(os.environ), tokens=re.findall(f"{OPERATOR}|{WORD}", sys.argv[2]))
    sys.exit(shell.run([open(0, "rb", 0), open(1, "wb", 0), open(2, "wb", 0)]))
