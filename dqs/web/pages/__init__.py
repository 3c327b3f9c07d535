"""The pages that stewards use, with a file for each subject.

A page is a function that calls jobs and renders a template of `web/templates`. A new file needs a
`router`, listed below, and the menu is in `templates/layout.html`. Pages only read:
the script in `static/js` sends their forms' edits to the API.
"""

from dqs.web.pages import (
    bases,
    history,
    knowledge,
    projects,
    rejections,
    review,
    runs,
    users,
    values,
    versions,
)

ROUTERS = (
    bases.router,
    review.router,
    values.router,
    rejections.router,
    knowledge.router,
    history.router,
    versions.router,
    runs.router,
    *projects.ROUTERS,
    users.router,
)
