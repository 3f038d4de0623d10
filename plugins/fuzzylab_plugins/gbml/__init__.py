"""FH-GBML: Pittsburgh evolution of rule sets, with Michigan steps."""
