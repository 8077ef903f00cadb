"""Types lines into a real shell on a terminal, each followed by Tab, and prints the words that each became.

    press_tab.py bash|zsh|fish COMPLETION_FOLDER LINE…
"""

import os
import pty
import re
import shutil
import sys
import tempfile
from pathlib import Path

shell, folder, *lines = sys.argv[1:]
script = Path(folder) / f"scoreline.{shell}"

with tempfile.TemporaryDirectory() as installed:
    for name in ("_scoreline", "scoreline.fish", "scoreline-cli.fish"):
        shutil.copy(script, Path(installed) / name)
    command, setup = {
        "bash": (["bash", "--norc", "--noprofile"], f"source {installed}/_scoreline"),
        "zsh": (["zsh", "-f"], f"bindkey -e; fpath=({installed} $fpath); autoload compinit; compinit -D -u"),
        "fish": (["fish", "--no-config"], f"set fish_complete_path {installed}; set fish_autosuggestion_enabled 0"),
    }[shell]
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(command[0], command, os.environ | {"TERM": "xterm", "HOME": installed, "INPUTRC": os.devnull})

    def enter(keys: str) -> list[str]:
        os.write(terminal, keys.encode() + b"; printf '=%s=' end\r")
        seen = b""
        while b"=end=" not in seen:
            seen += os.read(terminal, 4096)
        return re.findall(r"«([^%»]*)»", seen.decode(errors="replace"))

    enter(setup)
    for line in lines:
        # Ctrl+A and Ctrl+E put printf around the completed line, so that the program itself never runs.
        print("|".join(enter(f"{line}\t\x01printf '«%s»' \x05")))
    os.close(terminal)
    os.waitpid(child, 0)
