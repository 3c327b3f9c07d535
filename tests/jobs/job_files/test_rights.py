"""A check finds out whether the database would let the job write its tables."""

import secrets
from pathlib import Path

import pytest
import sqlalchemy as sa

import dqs


def check(url, *lines):
    job = 'format = 1\n[cleanse]\nkb = "geo"\nmap.State = "state"\ndata_only = true\n'
    job += f'source = "few.csv"\noutput.location = "{url}"\noutput.to_table = "clean"\n'
    Path("few.csv").write_text("Id,State\n1,TN\n")
    Path("job.toml").write_text(job + "\n".join(lines))
    dqs.run("job.toml", check=True)


@pytest.mark.parametrize("database", ["postgresql", "mariadb"], indirect=True)
def test_each_right_that_the_login_lacks_is_named(database):
    login, password = f"etl_{secrets.token_hex(4)}", secrets.token_hex(8)
    is_postgres = database.kind == "postgresql"
    database.rows(
        f"CREATE USER {login} {'PASSWORD' if is_postgres else 'IDENTIFIED BY'} '{password}'",
        "CREATE TABLE other (n int)",
        f"GRANT SELECT ON other TO {login}",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC" if is_postgres else "SELECT 1",
    )
    url = sa.make_url(database.url).set(username=login, password=password)
    url = url.render_as_string(hide_password=False)
    with pytest.raises(dqs.DqsError, match="may not create clean"):
        check(url)
    database.rows("CREATE TABLE clean (id int, state text)", f"GRANT INSERT ON clean TO {login}")
    check(url, "output.append = true")
    with pytest.raises(dqs.DqsError, match="may not delete from clean"):
        check(url, "output.overwrite = true")
    database.rows(f"GRANT SELECT ON clean TO {login}")
    with pytest.raises(dqs.DqsError, match="may not update clean"):
        check(url, 'key = "Id"', "merge = true")
    check(database.url, 'key = "Id"', "merge = true")


def test_a_foreign_key_that_blocks_a_replacement_is_found(database):
    database.rows(
        "CREATE TABLE clean (id int PRIMARY KEY, state text)",
        "CREATE TABLE lines_of (owner int, FOREIGN KEY (owner) REFERENCES clean (id))",
        "INSERT INTO clean VALUES (1, 'TN')",
        "INSERT INTO lines_of VALUES (NULL)",
    )
    check(database.url, "output.overwrite = true")
    database.rows("INSERT INTO lines_of VALUES (1)")
    with pytest.raises(dqs.DqsError, match="those of lines_of refer to them"):
        check(database.url, "output.overwrite = true")
    assert database.rows("SELECT * FROM clean") == [(1, "TN")]
