import pytest
from click.testing import CliRunner
from werkzeug import Request, Response

from deepweave import Workspace
from deepweave.cli.app import app


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = "fetch_delay_seconds = 0", "fetch_retries = 1", "learn = false", "reset_requests = 0"
    (tmp_path / "deepweave.toml").write_text("\n".join(settings))
    with Workspace() as opened:
        yield opened


@pytest.fixture
def source(live, workspace):
    """Starts an example site and lists it. `site.meddle(request, response)` may give another response."""

    def start(example="inkwell", name=None, **options):
        site = live(example)
        own, site.meddle = site.app.wsgi_app, lambda request, response: None

        def serve(environ, start_response):
            response = Response.from_app(own, environ, buffered=True)
            return (site.meddle(Request(environ), response) or response)(environ, start_response)

        site.app.wsgi_app = serve
        workspace.sources.add(name or example, site.address, site.domain, **options)
        return site

    return start


@pytest.fixture
def rewriting():
    """Makes a site's pages go through a function of their text."""

    def rewrite(site, change):
        site.meddle = lambda request, response: response.set_data(change(response.get_data(as_text=True)))

    return rewrite


@pytest.fixture
def command(workspace):
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)
