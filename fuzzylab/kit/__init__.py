"""The stable helpers for plugin authors. Each loads on first use; docs/kit.md describes them."""

lazy from fuzzylab.cells.spelling import GAPS, GAPS_AMONG_NUMBERS
lazy from fuzzylab.cells.spelling import identity as category_key
lazy from fuzzylab.cells.spelling import number as cell_number
lazy from fuzzylab.common.drawing import draw_rows
lazy from fuzzylab.common.escaping import for_latex
lazy from fuzzylab.common.limits import MAX_LABELS, MAX_MAGNITUDE, MAX_RULES
lazy from fuzzylab.data.rows import split_rows, thinned, thinned_by_class
lazy from fuzzylab.data.schema import UNSEEN, Column
lazy from fuzzylab.data.scores import (
    confusion,
    f_scores,
    log_loss,
    macro_f_score,
    mean_errors,
    usual_error,
)
lazy from fuzzylab.language.tables import label_table, rule_table
lazy from fuzzylab.language.text import LABELS_HEADING, closing_texts, manner_text, size_text
lazy from fuzzylab.model.domain import number
lazy from fuzzylab.model.floors import NOISE, UNDERFLOW
lazy from fuzzylab.model.formulas import (
    blend,
    combine,
    conjoin,
    label_membership,
    label_positions,
    lowest_bit,
    membership,
)
lazy from fuzzylab.model.fuzzy_model import Inference
lazy from fuzzylab.model.grid import ANY
lazy from fuzzylab.model.lookup import registered_name
lazy from fuzzylab.model.phrases import pattern, unmasked
lazy from fuzzylab.model.words import number_text, quoted, word_text
lazy from fuzzylab.plugin.components import name_of
lazy from fuzzylab.posthoc.indices import index
lazy from fuzzylab.pruning.effects import has_plain_effects, refitted_sum
lazy from fuzzylab.pruning.firing import (
    blockwise,
    firing_in_chunks,
    like_rows_together,
    output_units,
    rules_per_row,
    sparse_firing,
)
lazy from fuzzylab.pruning.ranking import (
    by_rank,
    count_above_gap,
    encoded_for,
    kept_by_quartile,
    measured,
)
lazy from fuzzylab.search.evaluator import score
lazy from fuzzylab.search.front import ESTIMATE
lazy from fuzzylab.search.harvest import non_dominated
lazy from fuzzylab.search.pool import pooled_model

__all__ = [
    "ANY",
    "ESTIMATE",
    "GAPS",
    "GAPS_AMONG_NUMBERS",
    "LABELS_HEADING",
    "MAX_LABELS",
    "MAX_MAGNITUDE",
    "MAX_RULES",
    "NOISE",
    "UNDERFLOW",
    "UNSEEN",
    "Column",
    "Inference",
    "blend",
    "blockwise",
    "by_rank",
    "category_key",
    "cell_number",
    "closing_texts",
    "combine",
    "confusion",
    "conjoin",
    "count_above_gap",
    "draw_rows",
    "encoded_for",
    "f_scores",
    "firing_in_chunks",
    "for_latex",
    "has_plain_effects",
    "index",
    "kept_by_quartile",
    "label_membership",
    "label_positions",
    "label_table",
    "like_rows_together",
    "log_loss",
    "lowest_bit",
    "macro_f_score",
    "manner_text",
    "mean_errors",
    "measured",
    "membership",
    "name_of",
    "non_dominated",
    "number",
    "number_text",
    "output_units",
    "pattern",
    "pooled_model",
    "quoted",
    "refitted_sum",
    "registered_name",
    "rule_table",
    "rules_per_row",
    "score",
    "size_text",
    "sparse_firing",
    "split_rows",
    "thinned",
    "thinned_by_class",
    "unmasked",
    "usual_error",
    "word_text",
]


def __dir__() -> list[str]:
    return __all__
