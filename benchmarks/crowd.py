"""Thirty users of one server on loopback, each with a table of their own.

They speak Streamlit's protocol and draw nothing, so this measures the server.
Run `python -m benchmarks.crowd` for the five-minute load test.
"""

import asyncio
import json
import re
import statistics
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

import algoverdict as av
from algoverdict.project import saved
from algoverdict.project.studies import Project
from benchmarks import driver
from benchmarks.measuring import RNG, accuracies, heading, row
from benchmarks.page import open_file

USERS = 30
MINUTES = 5
_ONE_IN = 12  # of a user's actions is an export


class User:
    def __init__(self, number: int, server: driver.Server, socket: ClientConnection) -> None:
        self.name, self.server, self.socket = f"user{number}x", server, socket
        self.widgets: dict[str, str] = {}  # ids by a part of their key
        self.edits: dict[str, dict[str, str]] = {}
        self.session = self.download = ""

    @classmethod
    async def join(cls, number: int, server: driver.Server) -> "User":
        socket = await connect(
            f"ws://127.0.0.1:{server.port}/_stcore/stream",
            subprotocols=[Subprotocol("streamlit")],
            max_size=None,
            proxy=None,
        )
        user = cls(number, server, socket)
        table = accuracies(21, 4, 4).add_prefix(user.name)
        message = BackMsg()
        message.rerun_script.query_string = "share=" + saved.to_link(
            Project(av.study(table, better="higher"))
        )
        await user._run(message)
        return user

    def _check(self, data: bytes) -> None:
        if (seen := set(re.findall(rb"user\d+x", data))) != {self.name.encode()}:
            raise AssertionError(f"{self.name} was sent the data of {seen}")

    async def _receive(self) -> tuple[ForwardMsg, bytes]:
        data = await asyncio.wait_for(self.socket.recv(decode=False), 120)
        return ForwardMsg.FromString(data), data

    async def _run(self, message: BackMsg) -> float:
        start, received = time.perf_counter(), b""
        await self.socket.send(message.SerializeToString())
        while True:
            answer, data = await self._receive()
            received += data
            element = answer.delta.new_element
            self.session = answer.new_session.initialize.session_id or self.session
            if element.download_button.label == "SVG":
                self.download = element.download_button.deferred_file_id
            self.widgets |= {"grid": element.dataframe.id} if element.dataframe.id else {}
            if "save-average-ranks" in (menu := answer.delta.add_block.popover.id):
                self.widgets["menu"] = menu
            if answer.HasField("script_finished"):
                self._check(received)
                return time.perf_counter() - start

    async def edit(self, menu_open: bool = False) -> float:
        self.edits[str(RNG.integers(21))] = {f"c{RNG.integers(1, 5)}": f"{RNG.random():.4f}"}
        message = BackMsg()
        states = message.rerun_script.widget_states.widgets
        states.add(
            id=self.widgets["grid"],
            string_value=json.dumps({"edited_rows": self.edits, "added_rows": [], "deleted_rows": []}),
        )
        states.add(id=self.widgets["menu"], bool_value=menu_open)
        return await self._run(message)

    async def export(self) -> float:
        """The bar chart as a file."""
        start = time.perf_counter()
        await self.edit(menu_open=True)
        message = BackMsg()
        request = message.backend_operation_request
        request.request_id, request.session_id, request.deferred_file.file_id = (
            "1",
            self.session,
            self.download,
        )
        await self.socket.send(message.SerializeToString())
        while not (answer := (await self._receive())[0]).HasField("backend_operation_response"):
            pass
        url = self.server.url + answer.backend_operation_response.deferred_file.url.lstrip("/")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._check(await asyncio.to_thread(lambda: direct.open(url).read()))
        return time.perf_counter() - start


async def _all_at_once(server: driver.Server) -> float:
    users = [await User.join(number, server) for number in range(USERS)]
    return statistics.median([max(await asyncio.gather(*(user.edit() for user in users))) for _ in range(5)])


def main() -> None:
    heading("Server")
    with driver.serving() as server:
        row(f"{USERS} users edit at once: the slowest", asyncio.run(_all_at_once(server)))


def _largest_job(server: driver.Server) -> float:
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        accuracies(10_000, 200, 6).to_csv(file := Path(folder, "largest.csv"))
        return open_file(driver.new_page(browser, server.url), file)


async def _load_test(server: driver.Server) -> None:
    users = [await User.join(number, server) for number in range(USERS)]
    edits, exports, end = list[float](), list[float](), time.monotonic() + 60 * MINUTES

    async def work(user: User) -> None:
        while time.monotonic() < end:
            await asyncio.sleep(RNG.uniform(2, 8))
            times, action = (edits, user.edit) if RNG.integers(_ONE_IN) else (exports, user.export)
            times.append(await action())

    everyone = asyncio.gather(*map(work, users))
    print(
        "| Minute | Edits | Median | Slowest | Exports | Slowest | Server memory"
        " |\n|---|--:|--:|--:|--:|--:|--:|"
    )
    for minute in range(1, MINUTES + 1):
        job, _ = await asyncio.gather(
            asyncio.to_thread(_largest_job, server) if minute == 4 else asyncio.sleep(0), asyncio.sleep(60)
        )
        label = f"{minute}, with a 10,000 × 200 table ({job:.0f} s)" if job else minute
        memory = psutil.Process(server.pid).memory_info().rss / 2**20
        print(
            f"| {label} | {len(edits)} | {statistics.median(edits):.2f} s | {max(edits):.2f} s |"
            f" {len(exports)} | {max(exports):.1f} s | {memory:.0f} MB |",
            flush=True,
        )
        edits.clear()
        exports.clear()
    await everyone
    print("Every page and file that a user received held that user's names, and nobody else's.")


if __name__ == "__main__":
    with driver.serving() as running:
        asyncio.run(_load_test(running))
