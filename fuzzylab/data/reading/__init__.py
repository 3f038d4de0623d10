"""Reading tables from CSV, KEEL, ARFF and Excel files.

A file becomes a `Layout` (source, declared, delimited), then `Cells` for each column (body), then
numbers or categories: as they look (training, kinds) or as a model knows them (inputs).
"""

from fuzzylab.data.reading.inputs import read_inputs, read_labelled
from fuzzylab.data.reading.samples import load_sample
from fuzzylab.data.reading.table import Table
from fuzzylab.data.reading.training import read_table

__all__ = ["Table", "load_sample", "read_inputs", "read_labelled", "read_table"]
