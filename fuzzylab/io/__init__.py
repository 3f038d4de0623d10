"""From CSV, KEEL, ARFF and Excel files to tables.

A file becomes a `Layout` (source, declared, delimited), then `Cells` for each column (body), then
numbers or categories (training, kinds).
"""
