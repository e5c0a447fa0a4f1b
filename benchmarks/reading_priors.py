"""What is known of the ranker's features before the fit."""

# Features whose direction is not in doubt. Their linear weights keep that sign, whatever a few sites suggest.
FOR = {
    *("drawn width", "gaps between records"),
    *("Corr values", "Corr values, single", "count just before", "with money or date"),
    *("before pager", "after pager", "beside results", "with query, single", "Corr coverage, single"),
    *("records", "share of page", "share of plain text", "share of links", "share of the largest list"),
    *("with link", "with money", "with query", "with action", "with image", "main links differ"),
    *("in result", "after results", "path likeness", "mark likeness", "least path likeness"),
    *("least mark likeness", "first likeness", "last likeness", "numbered", "least template", "smallest"),
    *("Corr of records", "Corr share", "Corr area", "Corr coverage", "Corr least coverage"),
    *("Corr attributes", "Corr with headers", "Corr over a list"),
    *("own share of its paths", "share beside the largest other", "priced and named", "targets differ"),
    *("headline is h1", "headline echoes title", "headline then money", "one embedded offer"),
}
AGAINST = {
    *("off centre", "drawn low"),
    *("a record holds two", "Corr likeliest lacking", "Corr likeliest lacking, single"),
    *(
        "holds pager",
        "Corr unevenness",
        "holds results, single",
        "long records",
        "many texts",
    ),
    *("hidden", "navigation", "narrow", "in chrome", "in aside", "in promotion", "in hidden"),
    *("after recommendation", "after advert", "after noResults", "holds results", "holds noResults"),
    *("holds recommendation", "size spread", "texts spread", "largest", "most texts", "main link repeats"),
    *("like a record before", "like a record after", "like a record between", "first is a header"),
    *("a finer cut exists", "a fuller cut exists", "a longer list is as regular", "part of a list"),
    *("Corr missing", "Corr behind the best", "first holds results", "options"),
    *("headline is a cue", "headline is the query", "many embedded offers", "headline heads a list"),
    *("headline describes a list", "share of a priced list"),
}


# Where the corpus has too few cases to show how much a feature counts; in standard deviations.
STRONG = {
    "records chain": -3.0,
    "under a header row": 1.5,
    "close in chrome or aside": -0.8,
    "a finer cut is as complete": -1.0,
    "in chrome": -0.6,
    "in aside": -0.6,
    "page is paged, detail": -0.3,
    "offered instead": -1.0,
    "adverts": -0.8,
    "not drawn": -1.0,
    "with advert": -0.7,
    "part of a list, single": -0.5,
    "share of page, single": -0.5,
    "many texts, single": -0.3,
    "mostly a priced list": -0.8,
    "embedded offer is the headline": 0.8,
    "title says results": -0.8,
    "title is the headline and more": 0.5,
    "labelled facts": 0.5,
    "one identifier": 0.5,
    "a record holds two": -0.8,
    "a finer cut exists": -0.8,
    "Corr over a list": 0.8,
    "share of a priced list": -0.8,
}
# What many good pages lack. Each group is blanked in some examples, so that the fit cannot lean on it.
DISPENSABLE = (
    (
        "with link",
        "main link",
        "targets differ",
        "priced and named",
        "link density",
        "all links",
        "share of links",
        "starts with link",
    ),
    ("with image", "images"),
    ("with money or date",),
    ("in result", "in main"),
    ("after results", "beside results", "count just before", "before pager", "after pager"),
    ("with heading", "starts with heading"),
    ("with action",),
)
