import pytest

from tests.tables.sql.nightly.tables import MAP, TIMESTAMP


@pytest.fixture
def db(database, geo):
    """A database of each kind, whose table `src` has three records of two days."""
    database.rows(
        f"CREATE TABLE src (id int, state varchar(20), stamp {TIMESTAMP[database.kind]})",
        "INSERT INTO src VALUES (1, 'Alberta', '2024-01-01 10:00:00'),"
        " (2, 'TN', '2024-01-02 10:00:00'), (3, 'Tennessee', '2024-01-02 10:00:00')",
    )
    return database


@pytest.fixture
def night(db, run):
    """Cleanse into the table `clean`, and return what the command says."""

    def night(options, status=0, source="--table src"):
        return run(f"cleanse '{db.url}' {source} {MAP} --to-table clean {options}", status).stderr

    return night


@pytest.fixture
def from_file(db, run, tmp_path):
    """Cleanse lines of CSV into the table `clean`, and return what the command says."""

    def from_file(options, *lines, status=0):
        (tmp_path / "export.csv").write_text("\n".join(lines) + "\n")
        line = f"cleanse export.csv {MAP} -o '{db.url}' --to-table clean {options}"
        return run(line, status).stderr

    return from_file
