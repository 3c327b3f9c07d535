"""A knowledge base in which every part and every setting has content, and its parts one by one."""

from dataclasses import replace

from dqs.knowledge.parts.table import BASE_PARTS, COLLECTIONS
from dqs.knowledge.records import (
    Composite,
    Domain,
    Kind,
    KnowledgeBase,
    Policy,
    Relation,
    Rewrite,
    Rule,
    Settings,
    Value,
    Weights,
)

CITY = Domain(
    name="city",
    settings=Settings(
        description="Where we deliver",
        unknown="invalid",
        leading=False,
        guess=False,
        auto_correct=0.9,
        suggest=0.0,
        required=True,
        case_sensitive=True,
        format="title",
        keep_case=True,
    ),
    values=(
        Value("Québec", Kind.LEADING),
        Value("Quebec City", Kind.SYNONYM, "Québec"),
        Value("Kebek", Kind.ERROR, "Quebec City"),
        Value("Atlantis", Kind.INVALID),
        Value("N/A", Kind.PLACEHOLDER),
    ),
    relations=(Relation("Road", "Rd.", suffix=True), Relation("Saint", "St.")),
    rules=(Rule("long enough", "length >= 2"), Rule("short enough", "length <= 40")),
    rewrites=(Rewrite("ward", r" \(\d+\)$", ""), Rewrite("dash", " *- *", " - ")),
    rejections=(("Quebeck", "Québec"),),
)
DAY = Domain(name="day", settings=Settings(type="date", locale="en_GB"))
PHONE = Domain(name="phone", settings=Settings(type="phone", region="GB"))
VAT = Domain(name="vat", settings=Settings(type="id", scheme="eu.vat"))
DELIVERY = Composite(
    name="delivery",
    members=("day", "city"),
    description="Where we go on which day",
    delimiter=";",
    rules=(Rule("opened", "if city equals Québec then day >= 2020-01-01"),),
    combinations=(("2024-01-31", "Québec"),),
)
NIGHTLY = Policy(
    name="nightly",
    description="Links the day's orders to customers",
    key="Id",
    on=("Name:surname", "City"),
    must=("City",),
    map=(("Where", "delivery"), ("City", "city:alone")),
    with_key="Number",
    with_column=(("Name", "Last name"),),
    one_to_one=True,
    survive=("longest", "City=commonest"),
    weights=Weights.of(
        records=1200,
        is_linked=True,
        shares={"Name": 0.75, "City": 0.25},
        model={"fields": [{"bits": 0.1 + 0.2}, {"bits": -1e-300}], "rivals": {}},
    ),
)
FULL = KnowledgeBase(
    description="Every kind of knowledge",
    exclusions=("Order", "customer"),
    domains=(CITY, DAY, PHONE, VAT),
    composites=(DELIVERY,),
    policies=(NIGHTLY,),
)


def without_each_part():
    """Map a name such as `domains.values` to `FULL` with that part emptied."""
    variants = {}
    for part in BASE_PARTS:
        variants[part.field] = _emptied(FULL, part, KnowledgeBase())
    for collection in COLLECTIONS:
        for part in collection.parts:
            records = getattr(FULL, collection.field)
            emptied = tuple(_emptied(record, part, collection.blank) for record in records)
            variant = replace(FULL, **{collection.field: emptied})
            variants[f"{collection.field}.{part.field}"] = variant
    return variants


def _emptied(record, part, blank):
    return replace(record, **{part.field: getattr(blank, part.field)})
