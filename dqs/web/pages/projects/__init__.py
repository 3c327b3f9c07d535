"""The pages of projects: a file for each tab, all rendered inside `frame.py`."""

from dqs.web.pages.projects import duplicates, files, learning, links, result, setups

ROUTERS = (
    files.router,
    result.router,
    duplicates.router,
    links.router,
    setups.router,
    learning.router,
)
