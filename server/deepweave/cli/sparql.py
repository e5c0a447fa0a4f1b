"""The commands that query and serve a store."""

from click import argument, option

from deepweave.cli.options import Commands, current_settings, format_option, setting, store_options

app = Commands()


@app.command()
@argument(
    "sparql",
    default="-",
    metavar="[QUERY]",
    help="A SPARQL query, a saved query's name, a file, or - for standard input.",
)
@option(
    "--param",
    "-p",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    help="A value for one of the query's parameters.",
)
@format_option(
    "table csv tsv json jsonl xml turtle ntriples jsonld rdfxml",
    "How to print the answer. By default a table, or Turtle for a graph.",
    default=False,
)
@store_options
def query(sparql: str, parameters: tuple[str, ...], format: str | None) -> None:
    """Run a SPARQL query on the store."""
    from deepweave.cli.querying import run_query

    run_query(sparql, parameters, format, current_settings())


@app.command()
@argument("name", required=False, help="Print this query's text instead.")
def queries(name: str | None) -> None:
    """List the saved queries and their parameters."""
    from deepweave.cli.querying import run_queries

    run_queries(name)


@app.command()
@format_option("table jsonl csv", "How to print the list.")
@store_options
def set_aside(format: str) -> None:
    """List what failed validation, with the reasons."""
    from deepweave.cli.querying import run_set_aside

    run_set_aside(format, current_settings())


@app.command()
@setting("--port", type=int, metavar="NUMBER", help="By default 8000; 0 takes any free port.")
@setting("--host", metavar="ADDRESS", help="By default 127.0.0.1, for this machine alone.")
@setting("--public/--no-public", help="Let anyone read the integrated view, ontology and provenance.")
@setting("--publish-folder-names", is_flag=True, help="Let the public see sources named after local folders.")
@setting("--proxy-url", metavar="URL", help="The address at which a proxy serves this server.")
@store_options
def serve() -> None:
    """Serve the store as a SPARQL endpoint and a web page."""
    from deepweave.cli.serving import run_serve

    run_serve(current_settings())
