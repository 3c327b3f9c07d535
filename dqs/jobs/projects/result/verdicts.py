"""Verdicts as a result keeps them, and as the engine has them.

The engine numbers its reasons, steps and grades, and a later release may number them otherwise.
So what is kept has only words.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cache import STEPS, VERDICTS
from dqs.cleansing.batches.grades import SEVERITY_OF_GRADE, SPACING_ONLY, WORST_GRADE_OF
from dqs.cleansing.layout import VERDICT_FIELDS
from dqs.cleansing.verdict import Status
from dqs.jobs.projects.result.files import Numbers
from dqs.reasons import WORDINGS, ReasonCode

_STATUSES = pa.array([status.value for status in Status])
_GRADE_OF_SEVERITY = np.array([WORST_GRADE_OF[status] for status in Status], np.int8)
_STEP_NAMES = pa.array([step.name for step in STEPS])
_KEPT_AS_THEY_ARE = [*VERDICT_FIELDS, "canonical"]


def to_keep(whole_then_members: list[pa.RecordBatch]) -> pa.RecordBatch:
    """Make one batch of a column's verdicts. Each member's are a further column, of structs."""
    whole, *members = map(_in_words, whole_then_members)
    for number, member in enumerate(members):
        whole = whole.append_column(f"member {number}", member.to_struct_array())
    return whole


def for_the_engine(kept: pa.RecordBatch) -> list[pa.RecordBatch]:
    """Turn what `to_keep` made back into the verdicts on whole cells, and those on each member."""
    members = [kept[name] for name in kept.schema.names if name.startswith("member ")]
    return [_in_numbers(part) for part in [kept, *map(pa.RecordBatch.from_struct_array, members)]]


def severities_of(verdicts: pa.RecordBatch) -> Numbers:
    """Return each verdict's status as its position among the statuses, from best to worst."""
    return np.asarray(pc.index_in(verdicts["Status"], _STATUSES)).astype(np.int8)


def statuses_of(severities: Numbers) -> pa.Array:
    """Return the statuses that these positions stand for, as text."""
    return _STATUSES.take(severities)


def searched(kept: pa.RecordBatch) -> pa.Array:
    """Join what a search looks at in each verdict: the source, the output and the suggestion."""
    source = kept["Source"].fill_null("")
    other_output = pc.if_else(pc.equal(source, kept["Output"]), None, kept["Output"])
    texts = source, other_output, kept["Suggestion"]
    return pc.binary_join_element_wise(*texts, " ", null_handling="skip")


def _in_words(verdicts: pa.RecordBatch) -> pa.RecordBatch:
    fields = {name: verdicts[name] for name in _KEPT_AS_THEY_ARE}
    fields["step"] = _STEP_NAMES.take(verdicts["step"])
    fields["spacing_only"] = pc.equal(verdicts["grade"], SPACING_ONLY)
    return pa.record_batch(fields)


def _in_numbers(kept: pa.RecordBatch) -> pa.RecordBatch:
    grades = _GRADE_OF_SEVERITY[severities_of(kept)]
    grades[np.asarray(kept["spacing_only"])] = SPACING_ONLY
    # Of a reason's code, a writer asks only whether the value has merely taken another form.
    is_other_form = np.asarray(pc.equal(kept["Reason"], WORDINGS[ReasonCode.STANDARDIZED]))
    codes = np.where(is_other_form, ReasonCode.STANDARDIZED, ReasonCode.KNOWN_ERROR)
    fields = {
        **{name: kept[name] for name in _KEPT_AS_THEY_ARE},
        "reason_code": pa.array(codes, pa.int8()),
        "step": pc.index_in(kept["step"], _STEP_NAMES).fill_null(0).cast(pa.int8()),
        "severity": SEVERITY_OF_GRADE[grades],
        "grade": grades,
    }
    columns = [
        fields[field.name] if field.name in fields else pa.nulls(len(kept), field.type)
        for field in VERDICTS
    ]
    return pa.record_batch(columns, VERDICTS)
