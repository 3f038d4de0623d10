"""The one model type: partitions, rules, inference, text and files."""
