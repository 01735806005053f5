"""A running `lemmalab preview`, and a browser's tab on it."""

import http.client
import re
import signal
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

import pytest
from courses import wait_until


@dataclass(frozen=True)
class Preview:
    process: Popen
    log: Path
    port: int

    def url(self, path):
        return f"http://127.0.0.1:{self.port}/{path}"

    def get(self, path, **headers):
        """The status and the text. The path goes as it is written."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET", f"/{path}", headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")

    def main(self, path):
        """A page's <main>, as a build would have it."""
        page = re.sub(r' data-part="\w+"', "", self.get(path)[1])
        return "".join(re.findall("<main.*</main>", page, re.S))


@pytest.fixture
def preview(tmp_path):
    """Starts one on a course. It must end cleanly."""
    started = []

    def start(course, *options, opens=False, **more):
        log = tmp_path / f"preview{len(started)}.txt"
        command = ("lemmalab", "preview", "--port", "0", *["--no-open"] * (not opens))
        with log.open("w") as stream:
            started.append((course.start(*options, command=command, stdout=stream, **more), log))
        port = wait_until(lambda: re.search(r"127\.0\.0\.1:(\d+)/", log.read_text()))[1]
        return Preview(started[-1][0], log, int(port))

    yield start
    for process, log in started:
        process.send_signal(signal.SIGINT)
        process.wait(60)
        assert "Traceback" not in log.read_text(), log.read_text()
