"""What lies behind predictions, as numbers: rules' votes and inputs' importance."""
