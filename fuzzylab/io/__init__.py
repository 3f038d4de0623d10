"""From CSV, KEEL, ARFF and Excel files to a `Layout`, its columns of cells, and a table."""
