"""The racing rules, one pure module per system."""
