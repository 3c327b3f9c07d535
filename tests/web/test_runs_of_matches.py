import pandas as pd

import dqs


def test_the_runs_page_and_the_api_list_a_match_beside_a_cleanse(geo, client):
    frame = pd.DataFrame({"Name": ["Ada Exampleton"] * 2, "State": ["TN", "Tennessee"]})
    dqs.cleanse(frame, "geo", {"State": "state"})
    dqs.match(frame, kb="geo", map={"State": "state"})
    assert "<td>match</td>" in client.get("/runs").text
    assert [run["job"] for run in client.get("runs").json()] == ["match", "cleanse"]
