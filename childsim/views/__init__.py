"""Tables, figures, the report and the live page."""
