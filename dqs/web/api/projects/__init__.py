"""The routes of projects: their files and work, and the result, duplicates and links of each."""

from dqs.web.api.projects import downloads, duplicates, files, links, result, uploads, work

ROUTERS = (
    files.router,
    work.router,
    result.router,
    duplicates.router,
    links.router,
    downloads.router,
    uploads.router,
)
