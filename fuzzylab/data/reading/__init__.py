"""Reading tables from CSV, KEEL, ARFF and Excel files."""

from fuzzylab.data.reading.samples import load_sample
from fuzzylab.data.reading.table import Table
from fuzzylab.data.reading.training import read_table

__all__ = ["Table", "load_sample", "read_table"]
