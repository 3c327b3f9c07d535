"""Keeping projects on each kind of database, and for how long."""

import os
import time
from datetime import timedelta
from pathlib import Path

import pytest

from dqs.errors import NotFoundError
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.receiving import Intake, remove_abandoned
from dqs.jobs.projects.records import Choices, Reading
from dqs.jobs.projects.shelf import Keeping, Shelf
from dqs.jobs.projects.work import cleansing, linking, profiling
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.jobs.projects.work.runner import running
from dqs.jobs.session import Session
from dqs.messages import Command, Message, Option, PythonWording, Remedy
from dqs.store.projects import WorkState
from dqs.store.stamps import now


def new_shelf(**keeping):
    return Shelf(Session().store, Keeping(**keeping))


def upload(shelf, name="a.csv", **options):
    arrival = Intake(shelf).begin(name, "ann", 0, **options)
    arrival.write(b"State\nTenn.\n")
    project = arrival.finish(Choices())
    arrival.close()
    return project


def age(shelf, project, **since):
    with shelf.rows(writing=True) as rows:
        rows.change(project.id, used_at=now() - timedelta(**since))


def test_a_project_is_kept_cleansed_and_deleted_on_each_database(any_store):
    shelf = new_shelf()
    queue = WorkQueue(shelf)
    project = upload(shelf, "Zoë 😀.csv")
    changes = {"map": {"State": "us-ca-state"}, "reading": Reading(delimiter=";")}
    cleansing.start(queue, Library(Session(actor="ann")), project, changes)
    with running(queue, None, PythonWording()):
        while (project := new_shelf().get(project.id)).active_work:
            time.sleep(0.05)
    assert (project.name, project.choices) == ("Zoë 😀.csv", Choices(**changes))
    assert project.finished["cleanse"].outcome["statuses"]["Corrected"] == 1
    shelf.remove(project.id)
    shelf.tidy()
    assert (shelf.all(), shelf.used_bytes(), project.folder.exists()) == ([], 0, False)


def test_a_project_is_deleted_when_it_has_not_been_used_for_the_retention():
    shelf = new_shelf(days=30)
    ages = {"stale": 31, "recent": 29, "opened": 31, "working": 31}
    projects = {name: upload(shelf, name) for name in ages}
    profiling.start(WorkQueue(shelf), projects["working"], "ann")
    for name, days in ages.items():
        age(shelf, projects[name], days=days)
    shelf.note_use(shelf.get(projects["opened"].id))
    new_shelf(days=0).tidy()
    assert len(shelf.all()) == 4
    shelf.tidy()
    assert {project.name for project in shelf.all()} == {"recent", "opened", "working"}
    assert not projects["stale"].folder.exists()


def test_a_project_that_expires_takes_the_links_to_it_along_and_no_others():
    shelf = new_shelf(days=30)
    queue, session = WorkQueue(shelf), Session(actor="ann")
    project, kept, expiring = (upload(shelf) for _ in range(3))
    linking.start(queue, session, project, kept, LinkChoices(with_project=kept.id))
    with shelf.rows(writing=True) as rows:
        rows.move_work(shelf.get(project.id).latest["link"].id, WorkState.DONE)
    linking.start(queue, session, project, expiring, LinkChoices(with_project=expiring.id))
    age(shelf, expiring, days=31)
    shelf.tidy()
    project = shelf.get(project.id)
    assert (project.active_work, project.finished["link"].other_project) == ([], kept.id)

    project.finished["link"].folder.mkdir()
    age(shelf, kept, days=31)
    shelf.tidy()
    assert (shelf.get(project.id).finished, shelf.folder.work_folders(project.id)) == ({}, [])


def test_a_programs_upload_is_kept_for_an_hour_whatever_the_retention():
    shelf = new_shelf(days=0)
    for minutes in 60, 62:
        age(shelf, upload(shelf, str(minutes), is_temporary=True), minutes=minutes)
    shelf.tidy()
    assert [project.name for project in shelf.all()] == ["60"]


def test_a_service_with_another_folder_neither_sees_nor_tidies_a_project():
    shelf, elsewhere = new_shelf(days=0), new_shelf(folder=Path("elsewhere"), days=1)
    project = upload(shelf)
    upload(elsewhere)
    age(shelf, project, days=5)
    elsewhere.tidy()
    with pytest.raises(NotFoundError):
        elsewhere.get(project.id)
    assert shelf.get(project.id).folder.exists()


def test_a_file_that_was_arriving_during_a_kill_is_removed_but_not_one_that_still_arrives():
    shelf = new_shelf()
    Intake(shelf).begin("abandoned.csv", "ann", 0)
    for path in shelf.folder.incoming.rglob("*"):
        os.utime(path, (0, 0))
    arriving = Intake(shelf).begin("arriving.csv", "ann", 0)
    remove_abandoned(shelf.folder)
    assert len(list(shelf.folder.incoming.iterdir())) == 1
    assert arriving.finish(Choices()).name == "arriving.csv"


def test_a_stored_message_keeps_its_parts():
    remedy = Remedy("See ", Command("kb create", ("mine",), (Option("from_", "reference"),)))
    message = Message("Give ", Option("quotes", False), remedy)
    [stored] = stored_data.loads(stored_data.dumps({"notes": [message]}))["notes"]
    assert stored.parts == message.parts
    assert (type(stored.parts[2]), stored.parts[2].parts) == (Remedy, remedy.parts)
