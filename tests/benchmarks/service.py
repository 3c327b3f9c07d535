"""The service on loopback: single records, batches, a publish under load, and a long upload.

Every request carries the token of a user.

usage: python -m tests.benchmarks.service DATA_FOLDER
"""

import asyncio
import csv
import json
import sys
import time
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

import pandas as pd

import dqs
from scripts import guess_tasks
from tests import servers
from tests.benchmarks import generated, harness

MAP = {"City": "city", "State": "us-ca-state"}
SECONDS = 3


class Client:
    """A bare keep-alive client, so that the server is what is measured."""

    def __init__(self, service):
        self._service = service

    async def __aenter__(self):
        port = int(self._service.url.rpartition(":")[2])
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def __aexit__(self, *_):
        self._writer.close()

    async def ask(self, path, body=None):
        """POST the body, which is bytes or JSON, or GET if there is none."""
        data = body or b""
        if not isinstance(data, bytes):
            data = json.dumps(body).encode()
        head = f"{'POST' if body else 'GET'} /api/v1/{path} HTTP/1.1\r\nHost: localhost\r\n"
        head += f"Authorization: Bearer {self._service.edit}\r\nContent-Type: application/json\r\n"
        self._writer.write(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
        headers = await self._reader.readuntil(b"\r\n\r\n")
        length = int(headers.lower().split(b"content-length:")[1].split()[0])
        answer = json.loads(await self._reader.readexactly(length))
        assert headers.startswith(b"HTTP/1.1 2"), answer
        return answer


async def load(service, clients, path, bodies, seconds=SECONDS):
    """Keep several clients asking for some seconds, and return all their answers."""
    answers = []
    next_body = cycle(bodies)
    end = time.perf_counter() + seconds

    async def keep_asking():
        async with Client(service) as client:
            while time.perf_counter() < end:
                answers.append(await client.ask(path, next(next_body)))

    await asyncio.gather(*(keep_asking() for _ in range(clients)))
    return answers


async def timed(job):
    start = time.perf_counter()
    await job
    return time.perf_counter() - start


async def report_rates(service, records):
    """Compare one record with an empty request, and a batch over HTTP with one in Python."""
    singles = [{"map": MAP, "records": [record]} for record in records]
    empty = []
    single = []
    for _ in range(3):
        empty.append(len(await load(service, 8, "health", [None])) / SECONDS)
        single.append(len(await load(service, 8, "kbs/bench/cleanse", singles)) / SECONDS)
    harness.report(
        "requests a second: empty, one record", f"{median(empty):7.0f} {median(single):7.0f}"
    )
    harness.report("one record / empty", f"{median(single) / median(empty):7.2f}")
    frame = pd.DataFrame(records[:1000])
    body = {"map": MAP, "records": records[:1000]}
    async with Client(service) as client:
        over_http = median([await timed(client.ask("kbs/bench/cleanse", body)) for _ in range(15)])
        calls = (asyncio.to_thread(dqs.cleanse, frame, "bench", MAP) for _ in range(15))
        in_python = median([await timed(call) for call in calls])
    harness.report(
        "1,000 records: HTTP, Python", f"{1000 * over_http:7.0f} {1000 * in_python:7.0f} ms"
    )
    harness.ratio("HTTP / Python", over_http, in_python)


async def report_publishing(service):
    """Show that every answer given during a publish is wholly of one version."""

    async def publish():
        await asyncio.sleep(1)
        for words in (
            ("value", "lead", "bench", "us-ca-state", "Alberta"),
            ("kb", "publish", "bench"),
        ):
            await asyncio.to_thread(harness.dqs, *words)

    body = {
        "map": {"a": "us-ca-state", "b": "us-ca-state"},
        "records": [{"a": "AB", "b": "Alberta"}],
    }
    answers, _ = await asyncio.gather(load(service, 32, "kbs/bench/cleanse", [body], 6), publish())
    kinds = set()
    for answer in answers:
        [record] = answer["records"]
        kinds.add((answer["kb"], record["a_Output"], record["b_Output"]))
    harness.report(f"32 clients, {len(answers):,} answers during a publish", sorted(kinds))


async def report_uploading(service, source):
    """Measure how long single records wait while a large upload is being cleansed."""

    async def cleanse():
        async with Client(service) as client:
            id = (await client.ask("uploads?name=in.csv", source.read_bytes()))["id"]
            await client.ask(f"uploads/{id}/cleanse", {"kb": "bench", "map": MAP, "format": "xlsx"})
            while (await client.ask(f"uploads/{id}"))["state"] == "running":
                await asyncio.sleep(0.2)

    job = asyncio.create_task(timed(cleanse()))
    waits = []
    async with Client(service) as client:
        while not job.done():
            body = {"map": MAP, "records": [{"City": "Paris", "State": "TX"}]}
            waits.append(1000 * await timed(client.ask("kbs/bench/cleanse", body)))
            await asyncio.sleep(0.01)
    nearly_all = quantiles(waits, n=100)[-1]
    figures = f"median {median(waits):.0f}, 99% {nearly_all:.0f}, most {max(waits):.0f} ms"
    harness.report(f"one record during an upload of {job.result():.0f} s", figures)


async def report_agreement(service, data, folder):
    """Count the labelled cases on which the service and the command line agree."""
    same = total = 0
    for task in guess_tasks.labelled(data):
        dqs.kb.create(task.name)
        dqs.domain.create(task.name, "d")
        dqs.value.import_(task.name, "d", task.values)
        dqs.kb.publish(task.name)
        source = generated.write_list(folder / "cases.csv", task.cases, ("x", "answer"))
        out = folder / "out.csv"
        options = ["--kb", task.name, "--map", "x=d", "-o", out, "--overwrite", "--verbatim"]
        harness.dqs("cleanse", source, *options)
        async with Client(service) as client:
            body = {"map": {"x": "d"}, "records": [{"x": text} for text, _ in task.cases]}
            answers = (await client.ask(f"kbs/{task.name}/cleanse", body))["records"]
        with out.open(encoding="utf-8", newline="") as file:
            for row, answer in zip(csv.DictReader(file), answers, strict=True):
                row["x_Confidence"] = float(row["x_Confidence"])
                as_in_csv = {name: "" if cell is None else cell for name, cell in answer.items()}
                if as_in_csv.items() <= row.items():
                    same += 1
                total += 1
    harness.report("verdicts equal to the command line's", f"{same:7,} of {total:,}")


async def report_paging(service, folder):
    """Time a page of a very large domain."""
    generated.publish_places(folder, generated.place_names(), "large")
    async with Client(service) as client:
        for query in "offset=0", "offset=150000", "search=spring":
            seconds = await timed(client.ask(f"kbs/large/domains/city/values?{query}"))
            harness.report(f"a page of 199,000 values, {query}", f"{1000 * seconds:7.0f} ms")


async def main(data, folder):
    cities = generated.place_names(15_000)
    generated.publish_places(folder, cities)
    records = next(generated.orders(20_000, cities)).to_pylist()
    source = generated.write_orders(
        folder / "in.csv", 100_000, cities, list(generated.typos(cities, 2000))
    )
    dqs.user.add("benchmark", role="steward")
    token = dqs.token.create("benchmark").secret
    with servers.service(command=[harness.DQS]) as started:
        service = started._replace(edit=token)
        await report_rates(service, records)
        await report_publishing(service)
        await report_uploading(service, source)
        await report_agreement(service, data, folder)
        await report_paging(service, folder)


if __name__ == "__main__":
    with harness.workspace() as scratch:
        asyncio.run(main(Path(sys.argv[1]), Path(scratch)))
