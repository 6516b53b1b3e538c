"""A command may fill its pipes, and its timeout is real."""
import subprocess
import sys
import threading

ECHO = "import sys; text = sys.stdin.read(); sys.stderr.write(text); print(len(text))"

echoed = subprocess.run([sys.executable, "-c", ECHO], input="x" * 200_000, capture_output=True,
                        text=True)
print(echoed.stdout.strip(), len(echoed.stderr), threading.active_count())
try:
    subprocess.run([sys.executable, "-c", "import time; time.sleep(60)"], capture_output=True,
                   timeout=0.2)
except subprocess.TimeoutExpired:
    print("timed out")
