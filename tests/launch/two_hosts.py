"""Two hosts, `a` and `b`, in namespaces of their own, with TCP between them.

The current folder is `a`'s, and `b` has an empty one in its place. They end as one.
"""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from jobs import run, script, wait_for

UNSHARE = ["unshare", "--net", "--uts", "--ipc", "--pid", "--mount-proc", "--kill-child"]
NAMES = "127.0.0.1 localhost\n192.0.2.1 a\n192.0.2.2 b\n"

START = f"""\
set -e
mount --bind names /etc/hosts
{" ".join(UNSHARE)} sh -c 'touch b.made; sleep infinity & wait' &
b=$!
until [ -e b.made ]; do sleep 0.02; done
ip link add wire type veth peer name wire netns $b
set_up='hostname $1; ip link set lo up; ip address add $2/24 dev wire; ip link set wire up
  mount -t tmpfs none /dev/shm'
nsenter -t $b -n -u -m sh -ec "$set_up; mount -t tmpfs none '$PWD'" - b 192.0.2.2
sh -ec "$set_up" - a 192.0.2.1
for host in $$ $b; do
  until nsenter -t $host -n ip link show wire | grep -q 'state UP'; do sleep 0.02; done
done
echo $b >b.pid
cat
"""
# Runs a command on `b`, from `a`. As under ssh, the caller's variables stay behind.
ON_B = """\
b=$(cat '{folder}/b.pid')
exec nsenter -t "$b" -n -u -i -m --pid="/proc/$b/ns/pid_for_children" \\
  env -i PATH="$PATH" HOME='{folder}' "$@"
"""


def why_not():
    if missing := [name for name in ("unshare", "nsenter", "ip") if not shutil.which(name)]:
        return f"two hosts need {', '.join(missing)}"
    if run(*UNSHARE, "ip", "link", "add", "type", "veth").returncode != 0:
        return "two hosts need the right to make network namespaces"
    return ""


@contextmanager
def two_hosts():
    """Yields the words that run a command on `a`. There, `./on-b` runs one on `b`."""
    folder = Path.cwd()
    Path("names").write_text(NAMES)
    script("on-b", ON_B.format(folder=folder))
    # They last until their input ends, and so never outlive the test.
    hosts = subprocess.Popen([*UNSHARE, "sh", "-c", START], stdin=subprocess.PIPE)
    try:
        wait_for(lambda: Path("b.pid").exists() or hosts.poll() is not None, "the hosts")
        assert hosts.poll() is None
        inner = f"--pid=/proc/{hosts.pid}/ns/pid_for_children"
        yield ["nsenter", "-t", str(hosts.pid), "-n", "-u", "-i", "-m", inner, f"--wd={folder}"]
    finally:
        hosts.communicate()
