"""Requests generated from the OpenAPI schema."""

import os
import subprocess
import sys
from pathlib import Path


def test_schemathesis_finds_no_server_error(geo, service):
    Path("schemathesis.toml").write_text(
        '[parameters]\n"path.kb" = "geo"\n"path.domain" = "state"\n'
    )
    options = "--checks not_a_server_error --seed 1 --max-examples 25 --phases coverage,fuzzing"
    fuzzing = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *f"run {service.url}/api/v1/openapi.json {options} --suppress-health-check all".split(),
            *("-H", f"Authorization: Bearer {service.edit}"),
        ],
        capture_output=True,
        text=True,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
    )
    assert fuzzing.returncode == 0, fuzzing.stdout[-5000:]
